- op: aten::__rshift__.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_right_shift.Tensor_Scalar(self, other)
  cases:
    - randint(-99, 99, [6]), 2
