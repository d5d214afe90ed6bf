- op: aten::ceil(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseCeil(self)
  imprecise:
    w8a8, w16a16: rounding can carry a whole number across the step in the result
  cases:
    - randint(-20, 20, [12]) / 4
    - randint(-9, 9, [3])
