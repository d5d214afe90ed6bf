- op: aten::new_full(Tensor self, SymInt[] size, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  facts: [shape_only]
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: full(size, fill_value, dtype.unwrap_or(dtype(self)))
  cases:
    - randn(2), [3, 2], 2
    - randn(2), [3], 7, dtype = i64
