- op: aten::true_divide.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.div.Tensor(self, other)
  cases:
    - randn(2, 3), rand(3) + 0.5

- op: aten::true_divide.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.div.Scalar(self, other)
  cases:
    - randn(2, 3), 0.5
