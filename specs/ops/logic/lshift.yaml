- op: aten::__lshift__.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_left_shift.Tensor_Scalar(self, other)
  cases:
    - randint(-99, 99, [6]), 2
