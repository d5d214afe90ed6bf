- op: aten::empty_permuted(SymInt[] size, int[] physical_layout, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory, physical_layout: placement does not change values
  rules:
    - decompose: aten.zeros(size, dtype = dtype)
  cases:
    - "[2, 3], [1, 0]"
