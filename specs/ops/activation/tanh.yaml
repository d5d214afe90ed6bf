- op: aten::tanh(Tensor self) -> Tensor
  rules:
    - decompose: qnn.Tanh(as_float(self))
  cases:
    - randn(4, 4) * 2
    - tensor([-300, 0, 1, 300])
