- op: aten::arcsin(Tensor self) -> Tensor
  rules:
    - decompose: aten.asin(self)
  cases:
    - rand(6) * 1.8 - 0.9
