# Rounds halves to even.
op: ElementWiseRound
layout: elementwise
inputs:
  input: { rank: 1..=4 }
identity_when: "!is_float(dtype(input))"
support:
  - { input: [float, q8, q16] }
cases:
  - tensor([1025.0, -1027.0, 0.5, 1.5, -2.75])
