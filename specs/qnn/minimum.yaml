op: ElementWiseMinimum
layout: elementwise
commutative: true
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
quant:
  lhs: clips_to(output)
  rhs: clips_to(output)
support:
  - { lhs: [float, q8, q16, i32] }
