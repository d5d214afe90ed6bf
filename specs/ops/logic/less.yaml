- op: aten::less.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.lt.Tensor(self, other)
  cases:
    - randn(8).round(), randn(8).round()

- op: aten::less.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.lt.Scalar(self, other)
  cases:
    - randn(8).round(), 0
