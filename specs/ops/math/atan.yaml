- op: aten::atan(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseAtan(as_float(self))
  imprecise:
    w8a8, w16a16: an input of a very wide range loses its small values, where the result changes most
  cases:
    - randn(2, 3) * 3
    - tensor([-60000, 0, 1, 40000])
