op: ElementWisePower
layout: elementwise
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
requires:
  - dtype(lhs) != bool
support:
  - { lhs: [float, q8, q16] }
samples:
  - uniform(1, 4, [2, 6, 4, 8]), uniform(-1, 2, [8])
cases:
  - tensor([0.0, -0.0, -2.0, 2.0]), tensor([0.0, 2.0, 3.0, 0.5])
  - precision: quantized
    args: uniform(1, 4, [1]), uniform(-4, 4, [8])
