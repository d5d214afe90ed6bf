- op: aten::trunc(Tensor self) -> Tensor
  rules:
    - when: is_float(dtype(self))
      decompose: choose(self < 0, aten.ceil(self), aten.floor(self))
    - decompose: self
  imprecise:
    w8a16, w16a16: rounding can carry a whole number across the step in the result
  cases:
    - randint(-20, 20, [12]) / 4
    - randint(-9, 9, [3])
