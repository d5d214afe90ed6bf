op: Tanh
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
quant:
  input: saturates(-6, 6)
  output: fixed(bits = 16, scale = 1.0 / 32768, zero_point = 32768)
support:
  - { input: [float, q8, q16] }
