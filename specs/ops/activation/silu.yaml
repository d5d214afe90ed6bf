- op: aten::silu(Tensor self) -> Tensor
  rules:
    - decompose: self * aten.sigmoid(self)
  cases:
    - randn(4, 4) * 3
    - tensor([-3000.0, -20.0, 1.0])
