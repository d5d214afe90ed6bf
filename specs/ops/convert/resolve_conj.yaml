- op: aten::resolve_conj(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: self
  write_back: updated
  cases:
    - randn(2, 3)
