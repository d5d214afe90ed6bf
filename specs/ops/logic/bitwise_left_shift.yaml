- op: aten::bitwise_left_shift.Tensor_Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - when: other < 0 || other > 30
      reject: a shift by {other} is outside the HTP's 32-bit integers
    - decompose: self * int(pow(2, float(other)))
  cases:
    - randint(-99, 99, [6]), 3
    - { args: "randint(9, [2]), 40", rejects: 32-bit }
