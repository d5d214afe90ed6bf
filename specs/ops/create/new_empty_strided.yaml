- op: aten::new_empty_strided(Tensor self, SymInt[] size, SymInt[] stride, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  facts: [shape_only]
  ignore:
    layout, device, pin_memory, stride: placement does not change values
  rules:
    - decompose: aten.new_zeros(self, size, dtype = dtype)
  cases:
    - randn(2), [2, 3], [3, 1]
