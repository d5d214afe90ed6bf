- op: aten::sinh(Tensor self) -> Tensor
  rules:
    # A difference of exponentials would cancel near zero.
    - decompose: aten.tanh(self) * aten.cosh(self)
  cases:
    - randn(2, 3) * 2
    - randn(8) / 64
    - tensor([-11.5, 11.25])
