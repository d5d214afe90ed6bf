# The HTP holds NaN and positive infinity alike, so there both are replaced as NaN is.
- op: aten::nan_to_num(Tensor self, float? nan=None, float? posinf=None, float? neginf=None) -> Tensor
  let:
    largest: if dtype(self) == f16 { 65504.0 } else { 3.4028234663852886e38 }
  rules:
    - when: is_float(dtype(self))
      decompose: |
        let bounded = choose(aten.isinf(self), posinf.unwrap_or(largest), self);
        let numbers = choose(aten.isnan(self), nan.unwrap_or(0), bounded);
        choose(aten.isneginf(self), neginf.unwrap_or(-largest), numbers)
    - decompose: self
  cases:
    - tensor([nan, 1.5, -2.0])
    - tensor([nan, -inf, 1.5]), 2.0, 9.0, -7.0
    - randint(9, [3])
