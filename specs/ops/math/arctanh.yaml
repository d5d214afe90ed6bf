- op: aten::arctanh(Tensor self) -> Tensor
  rules:
    - decompose: aten.atanh(self)
  cases:
    - rand(6) * 1.8 - 0.9
