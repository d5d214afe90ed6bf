- op: aten::eye.m(SymInt n, SymInt m, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: cast(reshape(vector(0..n), [n, 1]) == vector(0..m), dtype.unwrap_or(f32))
  cases:
    - 2, 3
    - 3, 2, dtype = bool

- op: aten::eye(SymInt n, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: aten.eye.m(n, n, dtype = dtype)
  cases:
    - 3
