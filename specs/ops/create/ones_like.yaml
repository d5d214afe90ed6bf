- op: aten::ones_like(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  facts: [shape_only]
  ignore:
    layout, device, pin_memory, memory_format: placement does not change values
  rules:
    - decompose: aten.full_like(self, 1, dtype = dtype)
  cases:
    - randn(2, 3)
    - randn(3), dtype = i64
