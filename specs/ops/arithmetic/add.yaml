- op: aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
  rules:
    - decompose: let (lhs, rhs) = promoted(self, other); lhs + scaled(rhs, alpha)
  cases:
    - randn(2, 3), randn(2, 3)
    - randn(3, 4, 5), randn(4, 5), alpha = 2.5
    - randn(4), 1.5, alpha = -2
    - randint(-9, 9, [2, 3]), randint(9, [3]), alpha = 3
    - randbool(6), randbool(6)

- op: aten::add.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.add.Tensor(self, other, alpha = alpha)
  cases:
    - randn(2, 3), 1.5, alpha = -2
    - randint(9, [4]).to(i32), 7
