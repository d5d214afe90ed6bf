# It can only be folded: the HTP cannot tell an infinity from a NaN.
op: IsInf
layout: elementwise
inputs:
  input: {}
outputs:
  output: { dtype: bool }
requires:
  - is_float(dtype(input))
