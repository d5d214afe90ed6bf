- op: aten::contiguous(Tensor(a) self, *, MemoryFormat memory_format=0) -> Tensor(a)
  facts: [partwise]
  ignore:
    memory_format: placement does not change values
  rules:
    - decompose: self
  write_back: updated
  cases:
    - randn(2, 3)
