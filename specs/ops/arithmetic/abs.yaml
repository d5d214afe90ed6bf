- op: aten::abs(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseAbs(self)
  cases:
    - randn(2, 3)
    - randint(-9, 9, [6])
    - tensor(-1.5)
