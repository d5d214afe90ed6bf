- op: aten::expm1(Tensor self) -> Tensor
  rules:
    # `exp(x) - 1` would cancel near zero.
    - decompose: aten.tanh(self * 0.5) * (aten.exp(self) + 1)
  cases:
    - randn(2, 3)
    - randn(8) / 64
    - randint(-9, 9, [6])
