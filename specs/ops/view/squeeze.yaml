- op: aten::squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)
  facts: [partwise]
  let:
    dropped: dim.map(|each| wrap_dim(self, each)).filter(|axis| size(self, axis) == 1)
  rules:
    - decompose: qnn.Reshape(self, reduced_shape(self, dropped, false))
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1, 1), [0, 1, -1]
    - randn(1, 2), []
    - randn(), [-1]

- op: aten::squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: aten.squeeze.dims(self, [dim])
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1), -1
    - randint(99, [2, 1]), 0

- op: aten::squeeze(Tensor(a) self) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: aten.squeeze.dims(self, 0..rank(self))
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1, 2)
    - randbool(1, 1)
