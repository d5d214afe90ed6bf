- op: aten::special_erf(Tensor self) -> Tensor
  rules:
    - decompose: aten.erf(self)
  cases:
    - rand(6) * 2 - 0.5
