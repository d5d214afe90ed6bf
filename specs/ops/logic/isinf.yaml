# The HTP holds NaN and infinity alike, so there this is true for both.
- op: aten::isinf(Tensor self) -> Tensor
  rules:
    - when: is_float(dtype(self))
      decompose: qnn.IsInf(self)
    - decompose: full(shape(self), false, bool)
  cases:
    - tensor([inf, -inf, 0.0, 60000.0])
    - randint(9, [3])
