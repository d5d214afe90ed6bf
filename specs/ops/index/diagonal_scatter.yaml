- op: aten::diagonal_scatter(Tensor self, Tensor src, int offset=0, int dim1=0, int dim2=1) -> Tensor
  let:
    matrices: aten.movedim.intlist(self, [dim1, dim2], [-2, -1])
    first: max(offset, 0)
    # Each value lies in the column that it is padded to.
    row: aten.constant_pad_nd(cast(src, dtype(self)), [first, size(self, dim2) - first - size(src, -1)])
    on_diagonal: diagonal_numbers(size(self, dim1), size(self, dim2)) == offset
  rules:
    - decompose: aten.movedim.intlist(choose(on_diagonal, aten.unsqueeze(row, -2), matrices), [-2, -1], [dim1, dim2])
  cases:
    - randn(3, 4), randn(3)
    - randint(99, [4, 2, 3]), randint(99, [2, 2]), offset = -1, dim1 = -1, dim2 = 0
    - randn(2, 3), randn(0), offset = 5
