- op: aten::lerp.Tensor(Tensor self, Tensor end, Tensor weight) -> Tensor
  rules:
    - decompose: self + (end - self) * weight
  cases:
    - randn(2, 3), randn(3), rand(2, 1)

- op: aten::lerp.Scalar(Tensor self, Tensor end, Scalar weight) -> Tensor
  rules:
    - decompose: aten.lerp.Tensor(self, end, weight)
  cases:
    - randn(2, 3), randn(3), 0.75
