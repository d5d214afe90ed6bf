- op: aten::sqrt(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseSquareRoot(as_float(self))
  cases:
    - rand(2, 3) * 9
    - randint(100, [5])
    - tensor(2.0)
