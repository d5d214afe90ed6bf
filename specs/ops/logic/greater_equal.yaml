- op: aten::greater_equal.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.ge.Tensor(self, other)
  cases:
    - randn(8).round(), randn(8).round()

- op: aten::greater_equal.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.ge.Scalar(self, other)
  cases:
    - randn(8).round(), 0
