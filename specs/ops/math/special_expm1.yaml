- op: aten::special_expm1(Tensor self) -> Tensor
  rules:
    - decompose: aten.expm1(self)
  cases:
    - rand(6) * 2 - 0.5
