- op: aten::sigmoid(Tensor self) -> Tensor
  rules:
    - decompose: qnn.Sigmoid(as_float(self))
  cases:
    - randn(4, 4) * 3
    - tensor([-300, 0, 1, 300])
    - randn()
