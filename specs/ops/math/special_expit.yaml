- op: aten::special_expit(Tensor self) -> Tensor
  rules:
    - decompose: aten.sigmoid(self)
  cases:
    - rand(6) * 2 - 0.5
