- op: aten::erfc(Tensor self) -> Tensor
  rules:
    - decompose: 1 - aten.erf(self)
  cases:
    - randn(4, 4) * 2
