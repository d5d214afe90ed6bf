- op: aten::atan(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseAtan(as_float(self))
  cases:
    - randn(2, 3) * 3
    - tensor([-60000, 0, 1, 40000])
