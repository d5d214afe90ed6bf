op: ElementWisePower
layout: elementwise
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
requires:
  - dtype(lhs) != bool
support:
  - { lhs: [float, q8, q16] }
