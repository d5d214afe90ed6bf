- op: aten::resolve_neg(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: self
  write_back: updated
  cases:
    - randn(2, 3)
