op: ElementWiseEqual
layout: elementwise
commutative: true
inputs:
  lhs: {}
  rhs: { like: lhs }
outputs:
  output: { dtype: bool }
fallback:
  # These releases tell -0.0 from 0.0, but for Less and Greater.
  - when: precision == fp16 && is_float(dtype(lhs))
    sdk: "<2.50"
    decompose: qnn.ElementWiseNot(qnn.ElementWiseNotEqual(lhs, rhs))
quant:
  # With two encodings, the HTP misjudges values that are close.
  rhs: same_as(lhs)
support:
  - { lhs: [float, q8, q16, i32], output: bool }
