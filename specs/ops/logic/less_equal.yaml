- op: aten::less_equal.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.le.Tensor(self, other)
  cases:
    - randn(8).round(), randn(8).round()

- op: aten::less_equal.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.le.Scalar(self, other)
  cases:
    - randn(8).round(), 0
