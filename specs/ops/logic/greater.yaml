- op: aten::greater.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.gt.Tensor(self, other)
  cases:
    - randn(8).round(), randn(8).round()

- op: aten::greater.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.gt.Scalar(self, other)
  cases:
    - randn(8).round(), 0
