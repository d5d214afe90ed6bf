- op: aten::ravel(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: reshape(self, [-1])
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 3)
    - randn()
