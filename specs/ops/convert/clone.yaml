- op: aten::clone(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor
  facts: [copy, partwise]
  ignore:
    memory_format: placement does not change values
  rules:
    - decompose: self
  cases:
    - randn(2, 3)
