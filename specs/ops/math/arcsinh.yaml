- op: aten::arcsinh(Tensor self) -> Tensor
  rules:
    - decompose: aten.asinh(self)
  cases:
    - rand(6) * 1.8 - 0.9
