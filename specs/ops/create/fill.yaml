- op: aten::fill.Scalar(Tensor self, Scalar value) -> Tensor
  rules:
    - decompose: aten.full_like(self, value)
  cases:
    - randn(2, 3), 1.5
    - randint(9, [3]), -2.5

- op: aten::fill.Tensor(Tensor self, Tensor value) -> Tensor
  rules:
    - decompose: aten.copy(self, value)
  cases:
    - randn(2, 3), randn()
    - randn(3), tensor(4)
