- op: aten::arccos(Tensor self) -> Tensor
  rules:
    - decompose: aten.acos(self)
  cases:
    - rand(6) * 1.8 - 0.9
