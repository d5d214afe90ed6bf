- op: aten::sin(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseSin(as_float(self))
  cases:
    - randn(2, 3) * 3
    - randint(-9, 9, [6])
