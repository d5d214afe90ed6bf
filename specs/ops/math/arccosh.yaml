- op: aten::arccosh(Tensor self) -> Tensor
  rules:
    - decompose: aten.acosh(self)
  cases:
    - rand(6) + 1.5
