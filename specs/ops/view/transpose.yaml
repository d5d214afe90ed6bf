- op: aten::transpose.int(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: swap_axes(self, dim0, dim1)
  write_back: swap_axes(updated, dim0, dim1)
  cases:
    - randn(2, 3, 4), -1, 0
    - randbool(2, 3), 1, -1
    - randn(), 0, -1
    - randn(2, 2, 3, 4, 2, 5), 2, 3

- op: aten::swapaxes(Tensor(a) self, int axis0, int axis1) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: swap_axes(self, axis0, axis1)
  write_back: swap_axes(updated, axis0, axis1)
  cases:
    - randn(2, 3, 4), 0, -2

- op: aten::swapdims(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  rules:
    - decompose: swap_axes(self, dim0, dim1)
  write_back: swap_axes(updated, dim0, dim1)
  cases:
    - randint(99, [2, 3, 4]), 2, 1
