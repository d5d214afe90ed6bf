op: Gelu
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
quant:
  input: saturates(-5, inf)
support:
  - { input: [float, q8, q16] }
