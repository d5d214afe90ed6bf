- op: aten::negative(Tensor self) -> Tensor
  rules:
    - decompose: aten.neg(self)
  cases:
    - randn(6) * 2
