- op: aten::empty_strided(SymInt[] size, SymInt[] stride, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory, stride: placement does not change values
  rules:
    - decompose: aten.zeros(size, dtype = dtype)
  cases:
    - "[2, 3], [1, 2]"
