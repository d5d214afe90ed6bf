- op: aten::log(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseLog(as_float(self))
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 7, 60000])
