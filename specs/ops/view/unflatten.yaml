- op: aten::unflatten.int(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
  facts: [partwise]
  let:
    axis: wrap_dim(self, dim)
    inner: sizes.map(|length| if length == -1 { size(self, axis) / -product(sizes) } else { length })
  rules:
    - decompose: qnn.Reshape(self, shape(self)[..axis] + inner + shape(self)[axis + 1..])
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 6, 3), -2, [-1, 2]
    - randint(99, [4]), 0, [2, 1, 2]
