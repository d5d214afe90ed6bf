- op: aten::__or__.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.bitwise_or.Tensor(self, other)
  cases:
    - randbool(2, 6), randbool(6)

- op: aten::__or__.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_or.Scalar(self, other)
  cases:
    - randbool(6), true
