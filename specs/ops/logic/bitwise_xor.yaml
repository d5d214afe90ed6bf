- op: aten::bitwise_xor.Tensor(Tensor self, Tensor other) -> Tensor
  let:
    operands: promoted(self, other)
  rules:
    - when: needs_bit_arithmetic(self, other)
      decompose: |
        let shared = aten.bitwise_and.Tensor(self, other);
        (operands.0 - shared) + (operands.1 - shared)
    - decompose: qnn.ElementWiseXor(operands.0, operands.1)
  cases:
    - randbool(2, 6), randbool(6)
    - randint(-2000000000, 2000000000, [2, 4]), randint(-2000000000, 2000000000, [4])

- op: aten::bitwise_xor.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.bitwise_xor.Tensor(self, other)
  cases:
    - randint(-99, 99, [6]), -6
    - randbool(6), true
