- op: aten::hardsigmoid(Tensor self) -> Tensor
  rules:
    - decompose: qnn.HardSigmoid(self)
  cases:
    - randn(4, 4) * 3
    - rand(2, 6, 5) * 2.5 - 1.5
