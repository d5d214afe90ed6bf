- op: aten::exp(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseExp(as_float(self))
  imprecise:
    quantized: one large result leaves no steps for the small ones
  cases:
    - randn(2, 3)
    - tensor([-100.0, -60000.0, -inf, 0.0, 20.0])
    - randint(-5, 5, [6])
