# Integer division truncates.
op: ElementWiseDivide
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
support:
  - { lhs: [float, q8, q16, i32] }
