- op: aten::arctan(Tensor self) -> Tensor
  rules:
    - decompose: aten.atan(self)
  cases:
    - rand(6) * 1.8 - 0.9
