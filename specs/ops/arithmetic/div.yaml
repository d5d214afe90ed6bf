- op: aten::div.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: self / other
  cases:
    - randn(2, 3), rand(3) + 0.5
    - randn(4), 8
    - randint(-9, 9, [5]), randint(1, 9, [5])
    - tensor([30000.0, -60000.0]), tensor([20000.0, 50000.0])
    - tensor([1.0, -2.0, 3.0]), tensor([0.0, 0.0, 2.0])

- op: aten::div.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: self / other
  cases:
    - randn(2, 3), -2.5
    - randint(9, [4]), 2

- op: aten::div.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor
  let:
    mode: rounding_mode.unwrap_or("true")
  rules:
    - when: mode == "true"
      decompose: self / other
    - when: mode == "floor"
      decompose: aten.floor_divide(self, other)
    - when: is_float(result_type(self, other))
      decompose: |
        let (lhs, rhs) = promoted(self, other);
        aten.floor_divide(aten.abs(lhs), aten.abs(rhs)) * aten.sign(lhs) * choose(rhs < 0, -1, 1)
    - decompose: let (lhs, rhs) = promoted(self, other); qnn.ElementWiseDivide(lhs, rhs)
  imprecise:
    w8a8, w8a16, w16a16: rounding can carry a whole quotient across the step in the result
  cases:
    - randn(4), rand(4) + 0.5, rounding_mode = None
    - randint(-20, 20, [8]), tensor([[3], [-4]]), rounding_mode = "floor"
    - randint(-20, 20, [8]), tensor([[3], [-4]]), rounding_mode = "trunc"
    - randint(-20, 20, [16]) / 2, tensor([[3.0], [-1.5]]), rounding_mode = "trunc"

- op: aten::div.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor
  rules:
    - decompose: aten.div.Tensor_mode(self, other, rounding_mode = rounding_mode)
  cases:
    - randn(8) * 9, -2, rounding_mode = "floor"
    - randint(-20, 20, [8]), 3, rounding_mode = "trunc"
