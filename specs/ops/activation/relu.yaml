- op: aten::relu(Tensor self) -> Tensor
  rules:
    - when: is_float(dtype(self))
      decompose: qnn.Relu(self)
    - decompose: qnn.ElementWiseMaximum(self, number_as(self, 0))
  cases:
    - randn(2, 3)
    - randint(-9, 9, [6])
