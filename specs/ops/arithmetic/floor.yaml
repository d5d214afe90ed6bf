- op: aten::floor(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseFloor(self)
  imprecise:
    w16a16: rounding can carry a whole number across the step in the result
  cases:
    - randint(-20, 20, [12]) / 4
    - randint(-9, 9, [3])
