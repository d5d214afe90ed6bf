- op: aten::positive(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: self
  write_back: updated
  cases:
    - randn(3)
