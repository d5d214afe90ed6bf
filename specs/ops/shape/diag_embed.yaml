- op: aten::diag_embed(Tensor self, int offset=0, int dim1=-2, int dim2=-1) -> Tensor
  let:
    side: size(self, -1) + abs(offset)
    # Each value lies in the column that it is padded to.
    row: aten.unsqueeze(aten.constant_pad_nd(self, [max(offset, 0), max(-offset, 0)]), -2)
    matrices: choose(diagonal_numbers(side, side) == offset, row, number_as(self, 0))
  rules:
    - decompose: aten.movedim.intlist(matrices, [-2, -1], [dim1, dim2])
  cases:
    - randn(3)
    - randn(2, 3), offset = 1, dim1 = 2, dim2 = 0
    - randint(99, [2, 2]), offset = -2

- op: aten::diag(Tensor self, int diagonal=0) -> Tensor
  rules:
    - decompose: if rank(self) == 1 { aten.diag_embed(self, diagonal) } else { aten.diagonal(self, diagonal) }
  cases:
    - randn(3), -1
    - randn(3, 4), 1
