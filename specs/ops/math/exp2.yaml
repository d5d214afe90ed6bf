- op: aten::exp2(Tensor self) -> Tensor
  rules:
    - decompose: aten.pow.Scalar(2.0, self)
  cases:
    - randn(2, 3) * 3
    - randint(-5, 9, [6])
