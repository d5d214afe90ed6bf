- op: aten::select.int(Tensor(a) self, int dim, SymInt index) -> Tensor(a)
  facts: [partwise]
  let:
    axis: wrap_dim(self, dim)
    at: wrap(index, size(self, axis))
  rules:
    - decompose: qnn.Reshape(part(self, axis, at, at + 1), shape(self).remove(axis))
  write_back: aten.select_scatter(self, updated, dim, index)
  quant:
    output: same_as(self)
  cases:
    - randn(2, 4, 3), dim = 1, index = -1
    - randint(99, [5]), dim = 0, index = 2
