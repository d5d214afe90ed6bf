- op: aten::unsqueeze(Tensor(a) self, int dim) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: qnn.Reshape(self, shape(self).insert(wrap(dim, rank(self) + 1), 1))
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 3), -1
    - randint(99, [2, 3]), 1
    - randn(), 0
