- op: aten::not_equal.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.ne.Tensor(self, other)
  cases:
    - randn(8).round(), randn(8).round()

- op: aten::not_equal.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.ne.Scalar(self, other)
  cases:
    - randn(8).round(), 0
