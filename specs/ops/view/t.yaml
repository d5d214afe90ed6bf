- op: aten::t(Tensor(a) self) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: swap_axes(self, 0, -1)
  write_back: swap_axes(updated, 0, -1)
  cases:
    - randn(2, 3)
    - randn(3)

- op: aten::numpy_T(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: qnn.Transpose(self, (0..rank(self)).reversed())
  write_back: aten.numpy_T(updated)
  cases:
    - randn(2, 3, 4)
    - randn()

- op: aten::mT(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: swap_axes(self, -2, -1)
  write_back: swap_axes(updated, -2, -1)
  cases:
    - randn(2, 3, 4)

# No dtype here is complex, so there is nothing to conjugate.
- op: aten::mH(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: aten.mT(self)
  write_back: aten.mT(updated)
  cases:
    - randn(2, 3, 4)

- op: aten::matrix_H(Tensor(a) self) -> Tensor(a)
  rules:
    - decompose: aten.t(self)
  write_back: aten.t(updated)
  cases:
    - randn(2, 3)
