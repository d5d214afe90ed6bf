- op: aten::subtract.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.sub.Tensor(self, other, alpha = alpha)
  cases:
    - randn(2, 3), rand(3) + 0.5, alpha = 2

- op: aten::subtract.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
  rules:
    - decompose: aten.sub.Scalar(self, other, alpha)
  cases:
    - randn(2, 3), 0.5, alpha = 2
