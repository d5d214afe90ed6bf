- op: aten::__xor__.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.bitwise_xor.Tensor(self, other)
  cases:
    - randbool(2, 6), randbool(6)

- op: aten::__xor__.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_xor.Scalar(self, other)
  cases:
    - randbool(6), true
