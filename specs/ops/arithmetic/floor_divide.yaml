- op: aten::floor_divide(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: floored_division(self, other).0
  imprecise:
    w8a8, w8a16, w16a16: rounding can carry a whole quotient across the step in the result
  cases:
    - randint(-23, 24, [4, 6]).to(i32), tensor([2, -4, 6, -2, 4, -6]).to(i32)
    - tensor([16777217, -2000000001]), 2
    - tensor([-6.0, 6.0, 7.5, -0.5, 0.0, 21.0]), tensor([[3.0], [-3.0], [7.0]])
    - randn(16, 32) * 5, rand(16, 32) * 4 + 0.25

- op: aten::floor_divide.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.floor_divide(self, other)
  cases:
    - randint(-20, 20, [8]), -3
    - randn(8) * 9, 1.5
