- op: aten::sgn(Tensor self) -> Tensor
  rules:
    - decompose: aten.sign(self)
  cases:
    - randn(6) * 2
