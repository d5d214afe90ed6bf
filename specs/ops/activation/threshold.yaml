- op: aten::threshold(Tensor self, Scalar threshold, Scalar value) -> Tensor
  rules:
    - decompose: choose(aten.le.Tensor(self, number_as(self, threshold)), number_as(self, value), self)
  cases:
    - randn(8), 0.25, -3
    - tensor([-inf, 2.0]), 0, 1
    - randint(-9, 9, [8]), -2, 20
