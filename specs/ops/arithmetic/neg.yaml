- op: aten::neg(Tensor self) -> Tensor
  facts: [partwise]
  rules:
    - decompose: -self
  cases:
    - randn(2, 3)
    - randint(-9, 9, [4])
    - randn(2, 1, 2, 3, 2)
