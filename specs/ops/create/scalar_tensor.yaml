- op: aten::scalar_tensor(Scalar s, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: full([], s, dtype.unwrap_or(f32))
  cases:
    - 2
    - -inf
    - 7, dtype = i64
