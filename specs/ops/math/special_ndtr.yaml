- op: aten::special_ndtr(Tensor self) -> Tensor
  rules:
    - decompose: aten.erf(self * sqrt(0.5)) * 0.5 + 0.5
  cases:
    - randn(4, 4) * 2
