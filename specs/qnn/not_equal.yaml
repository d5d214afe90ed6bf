op: ElementWiseNotEqual
layout: elementwise
commutative: true
inputs:
  lhs: {}
  rhs: { like: lhs }
outputs:
  output: { dtype: bool }
support:
  - { lhs: [float, q8, q16, i32], output: bool }
