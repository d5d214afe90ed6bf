- op: aten::rsqrt(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseRsqrt(as_float(self))
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 4, 9])
