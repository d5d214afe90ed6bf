- op: aten::bitwise_and.Tensor(Tensor self, Tensor other) -> Tensor
  let:
    operands: promoted(self, other)
  rules:
    - when: needs_bit_arithmetic(self, other)
      decompose: common_bits(operands.0, operands.1)
    - decompose: qnn.ElementWiseAnd(operands.0, operands.1)
  cases:
    - randbool(2, 6), randbool(6)
    - randint(-2000000000, 2000000000, [2, 4]), randint(-2000000000, 2000000000, [4])

- op: aten::bitwise_and.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    # A mask of the lowest bits.
    - when: (1..31).any(|bits| other == pow(2, bits) - 1) && [i32, i64].contains(dtype(self))
      decompose: aten.remainder.Scalar(self, int(other) + 1)
    - decompose: aten.bitwise_and.Tensor(self, other)
  cases:
    - randint(-99, 99, [6]), -6
    - randbool(6), true
    - randint(-99, 99, [6]), 15
