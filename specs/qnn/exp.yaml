op: ElementWiseExp
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
cases:
  - tensor([-100.0, -1000.0, 0.0, 2.0])
