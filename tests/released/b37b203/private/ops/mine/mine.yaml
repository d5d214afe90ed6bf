- op: aten::hardshrink(Tensor self, Scalar lambd=0.5) -> Tensor
  rules:
    - decompose: scaled(self, lambd, 2.0)
  cases:
    - randn(2, 8)

- op: aten::sinc(Tensor self) -> Tensor
  rules:
    - decompose: qnn.Barrier(aten.sin(self * pi) / (self * pi), self)
  cases:
    - randn(2, 8)
