- op: aten::bitwise_or.Tensor(Tensor self, Tensor other) -> Tensor
  let:
    operands: promoted(self, other)
  rules:
    - when: needs_bit_arithmetic(self, other)
      decompose: operands.0 - aten.bitwise_and.Tensor(self, other) + operands.1
    - decompose: qnn.ElementWiseOr(operands.0, operands.1)
  cases:
    - randbool(2, 6), randbool(6)
    - randint(-2000000000, 2000000000, [2, 4]), randint(-2000000000, 2000000000, [4])

- op: aten::bitwise_or.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_or.Tensor(self, other)
  cases:
    - randint(-99, 99, [6]), -6
    - randbool(6), true
