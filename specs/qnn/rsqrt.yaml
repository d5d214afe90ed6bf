op: ElementWiseRsqrt
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
samples:
  - uniform(1, 4, [2, 6, 4, 8])
