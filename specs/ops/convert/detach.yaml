- op: aten::detach(Tensor(a) self) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: self
  write_back: updated
  cases:
    - randn(2, 3)
