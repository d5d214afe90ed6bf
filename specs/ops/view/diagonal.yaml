- op: aten::diagonal(Tensor(a) self, int offset=0, int dim1=0, int dim2=1) -> Tensor(a)
  let:
    matrices: aten.movedim.intlist(self, [dim1, dim2], [-2, -1])
    width: size(self, dim2)
    flat: qnn.Reshape(matrices, shape(matrices)[..-2] + [size(self, dim1) * width])
    length: max(min(size(self, dim1) + min(offset, 0), width - max(offset, 0)), 0)
    start: if offset < 0 { -offset * width } else { offset }
  rules:
    - decompose: aten.slice.Tensor(flat, -1, start, start + length * (width + 1), width + 1)
  write_back: aten.diagonal_scatter(self, updated, offset, dim1, dim2)
  cases:
    - randn(3, 3)
    - randn(5, 2, 3), offset = 1, dim1 = 0, dim2 = -1
    - randint(99, [2, 3, 4]), offset = -2, dim1 = 2, dim2 = 1
    - randn(2, 3), offset = 5
