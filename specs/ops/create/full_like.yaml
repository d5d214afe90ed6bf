- op: aten::full_like(Tensor self, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  facts: [shape_only]
  ignore:
    layout, device, pin_memory, memory_format: placement does not change values
  rules:
    - decompose: aten.new_full(self, shape(self), fill_value, dtype = dtype)
  cases:
    - randn(2, 3), 2
    - randint(9, [3]), 2.5
    - randn(2), 1, dtype = bool
