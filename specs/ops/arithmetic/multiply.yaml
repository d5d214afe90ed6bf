- op: aten::multiply.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.mul.Tensor(self, other)
  cases:
    - randn(2, 3), rand(3) + 0.5

- op: aten::multiply.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.mul.Scalar(self, other)
  cases:
    - randn(2, 3), 0.5
