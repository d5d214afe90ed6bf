op: ElementWiseAtan
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
cases:
  - tensor([-60000.0, 40000.0, 0.5])
