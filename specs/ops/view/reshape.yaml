- op: aten::reshape(Tensor(a) self, SymInt[] shape) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: reshape(self, shape)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 3, 4), [4, -1]
    - randint(99, []), [1, 1]
    - randbool(4, 6), [2, 1, 2, 3, 1, 2]

- op: aten::reshape_as(Tensor(a) self, Tensor other) -> Tensor(a)
  rules:
    - decompose: reshape(self, shape(other))
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 6), randn(4, 3)
