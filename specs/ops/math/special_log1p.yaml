- op: aten::special_log1p(Tensor self) -> Tensor
  rules:
    - decompose: aten.log1p(self)
  cases:
    - rand(6) * 2 - 0.5
