- op: aten::tile(Tensor self, SymInt[] dims) -> Tensor
  facts: [partwise]
  rules:
    - decompose: aten.repeat(self, repeat(1, max(rank(self) - len(dims), 0)) + dims)
  cases:
    - randn(2, 3), [2]
    - randn(3), [2, 2]
