op: ElementWiseEqual
layout: elementwise
commutative: true
inputs:
  lhs: {}
  rhs: { like: lhs }
outputs:
  output: { dtype: bool }
quant:
  # With two encodings, the HTP misjudges values that are close.
  rhs: same_as(lhs)
support:
  - { lhs: [float, q8, q16, i32], output: bool }
cases:
  - tensor([-0.0, 0.0, 1.0, -1.0]), tensor([0.0, -0.0, 0.0, 0.0])
