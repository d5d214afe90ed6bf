- op: aten::aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (Tensor min, Tensor max)
  let:
    axes: axes_or_all(self, dim.map(|axis| [axis]))
  rules:
    - decompose: (aten.amin(self, axes, keepdim), aten.amax(self, axes, keepdim))
  cases:
    - randn(3, 4)
    - randn(3, 4), dim = -1, keepdim = true
