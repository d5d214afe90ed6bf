- op: aten::silu(Tensor self) -> Tensor
  rules:
    - decompose: self * aten.sigmoid(self)
  imprecise:
    w8a8: a very negative input widens the range, though its result is zero
  cases:
    - randn(4, 4) * 3
    - tensor([-3000.0, -20.0, 1.0])
