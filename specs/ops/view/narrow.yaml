- op: aten::narrow(Tensor(a) self, int dim, SymInt start, SymInt length) -> Tensor(a)
  facts: [partwise]
  let:
    first: slice_bound(start, size(self, dim))
  rules:
    - decompose: part(self, wrap_dim(self, dim), first, first + length)
  write_back: aten.slice_scatter(self, updated, dim, start)
  cases:
    - randn(2, 6), -1, -4, 4
    - randint(99, [5, 2]), 0, 1, 2
    - randn(3), 0, 3, 0
