- op: aten::special_erfc(Tensor self) -> Tensor
  rules:
    - decompose: aten.erfc(self)
  cases:
    - rand(6) * 2 - 0.5
