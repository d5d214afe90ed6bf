- op: aten::full(SymInt[] size, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: full(size, fill_value, dtype.unwrap_or(dtype(fill_value)))
  cases:
    - "[2, 3], 1.5"
    - "[2], 7"
    - "[], true"
    - "[3], -2.5, dtype = i32"
    - "[2], -inf"
