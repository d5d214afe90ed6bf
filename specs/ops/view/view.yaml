- op: aten::view(Tensor(a) self, SymInt[] size) -> Tensor(a)
  rules:
    - decompose: reshape(self, size)
  write_back: reshape(updated, shape(self))
  quant:
    output: same_as(self)
  cases:
    - randn(2, 6), [3, -1, 2]
    - randn(1), []
