- op: aten::argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
  let:
    axes: axes_or_all(self, dim.map(|axis| [axis]))
  rules:
    - when: count(self, axes) == 1
      decompose: full(reduced_shape(self, axes, keepdim), 0, i64)
    - decompose: |
        let places = if dim.is_some() { qnn.Argmin(self, axes[0]) } else { qnn.Argmin(reshape(self, [-1]), 0) };
        cast(qnn.Reshape(places, reduced_shape(self, axes, keepdim)), i64)
  cases:
    - randn(2, 3, 4), keepdim = true
    - randint(3, [4, 8]) / 2, dim = -1
    - randint(3, [8, 4]), dim = 0, keepdim = true
    - randn(2, 2, 3, 2, 2, 2), dim = 2
    - randn(), dim = 0
