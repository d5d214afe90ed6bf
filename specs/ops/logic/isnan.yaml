# The HTP holds NaN and infinity alike, so there this is true for both.
- op: aten::isnan(Tensor self) -> Tensor
  rules:
    - when: is_float(dtype(self))
      decompose: qnn.IsNan(self)
    - decompose: full(shape(self), false, bool)
  cases:
    - tensor([nan, 0.0, -2.5, 60000.0])
    - randint(9, [3])
