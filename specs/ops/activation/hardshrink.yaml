- op: aten::hardshrink(Tensor self, Scalar lambd=0.5) -> Tensor
  rules:
    - decompose: choose(aten.abs(self) <= lambd, 0, self)
  cases:
    - tensor([-2.0, -0.5, 0.25, 0.5, 0.75])
    - randn(8), 1
