op: ElementWiseAdd
layout: elementwise
commutative: true
inputs:
  lhs: {}
  rhs: { like: lhs }
support:
  - { lhs: [float, q8, q16, i32] }
