- op: aten::__and__.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.bitwise_and.Tensor(self, other)
  cases:
    - randbool(2, 6), randbool(6)

- op: aten::__and__.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_and.Scalar(self, other)
  cases:
    - randint(-9, 9, [6]), 1
