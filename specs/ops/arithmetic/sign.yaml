- op: aten::sign(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseSign(self)
  imprecise:
    w8a8: a value within half a step of zero becomes zero
  cases:
    - tensor([-2.5, 0.0, 0.001, 7.0])
    - tensor([-70000, 0, 3])
    - randbool(4)
