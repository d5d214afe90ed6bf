- op: aten::rsub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.sub.Tensor(other, self, alpha = alpha)
  cases:
    - randn(2, 3), randn(3), alpha = 2.5

- op: aten::rsub.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.sub.Tensor(other, self, alpha = alpha)
  cases:
    - randn(2, 3), 1
    - randint(9, [4]), 2, alpha = 3
