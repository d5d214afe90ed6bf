- op: aten::permute(Tensor(a) self, int[] dims) -> Tensor(a)
  facts: [partwise]
  let:
    axes: dims.map(|dim| wrap_dim(self, dim))
  rules:
    - decompose: qnn.Transpose(self, axes)
  write_back: qnn.Transpose(updated, (0..rank(self)).map(|axis| axes.position(axis)))
  quant:
    output: same_as(self)
  cases:
    - randn(2, 3, 4, 5), [-2, 0, -1, -3]
    - randint(99, [2, 3]), [1, 0]
    - randn(2, 3, 2, 3, 2, 3), [5, 3, 1, 4, 2, 0]
