- op: aten::log2(Tensor self) -> Tensor
  rules:
    - decompose: aten.log(self) * (1 / ln(2))
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 8])
