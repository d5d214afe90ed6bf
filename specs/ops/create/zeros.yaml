- op: aten::zeros(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: full(size, 0, dtype.unwrap_or(f32))
  cases:
    - "[2, 3]"
    - "[3], dtype = i64"
