- op: aten::erf(Tensor self) -> Tensor
  rules:
    - decompose: qnn.Erf(as_float(self))
  cases:
    - randn(4, 4) * 2
    - tensor([-300, -1, 0, 2])
