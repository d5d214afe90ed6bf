- op: aten::new_zeros(Tensor self, SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  facts: [shape_only]
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: aten.new_full(self, size, 0, dtype = dtype)
  cases:
    - randint(9, [2]), [2, 3]
    - randbool(2), [], dtype = f32
