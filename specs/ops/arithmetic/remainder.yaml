- op: aten::remainder.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: floored_division(self, other).1
  imprecise:
    w8a8, w8a16, w16a16: a dividend far larger than the divisor has steps as large as the result
  cases:
    - randint(-20, 20, [8]), tensor([[3], [-4]])
    - tensor([-6.0, 6.0, 7.5, -0.5, 0.0, 5000.0]), tensor([[3.0], [-3.0], [7.0]])
    - randn(16, 32) * 5, rand(16, 32) * 4 + 0.25

- op: aten::remainder.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.remainder.Tensor(self, other)
  cases:
    - randint(-20, 20, [8]), 3
    - randn(8) * 9, -1.5

- op: aten::remainder.Scalar_Tensor(Scalar self, Tensor other) -> Tensor
  rules:
    - decompose: aten.remainder.Tensor(self, other)
  cases:
    - 7, tensor([2, -3, 9])
    - -2.5, rand(6) + 0.5
