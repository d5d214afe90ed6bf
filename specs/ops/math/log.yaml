- op: aten::log(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseLog(as_float(self))
  imprecise:
    w8a8: an input of a very wide range loses its small values, where the result changes most
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 7, 60000])
