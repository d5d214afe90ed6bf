- op: aten::ceil(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseCeil(self)
  cases:
    - randint(-20, 20, [12]) / 4
    - randint(-9, 9, [3])
