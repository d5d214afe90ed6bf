- op: aten::cos(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseCos(as_float(self))
  cases:
    - randn(2, 3) * 3
    - randint(-9, 9, [6])
