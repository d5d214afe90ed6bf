- op: aten::unbind.int(Tensor(a -> *) self, int dim=0) -> Tensor(a)[]
  facts: [partwise]
  rules:
    - decompose: (0..size(self, dim)).map(|at| aten.select.int(self, dim, at))
  write_back: aten.select_scatter(self, updated, dim, position)
  cases:
    - randn(2, 3, 4), dim = -2
    - randint(99, [2])
