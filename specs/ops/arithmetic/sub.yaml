- op: aten::sub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
  rules:
    - decompose: let (lhs, rhs) = promoted(self, other); lhs - scaled(rhs, alpha)
  cases:
    - randn(2, 1), randn(3)
    - randn(3, 4, 5), randn(4, 5), alpha = -0.5
    - randint(-9, 9, [2, 3]), randint(9, [3]), alpha = 3

- op: aten::sub.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.sub.Tensor(self, other, alpha = alpha)
  cases:
    - randn(2, 3), 1.5, alpha = -2
    - randint(9, [4]), 0.5
