op: Gelu
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fp16_bits: bits_of_gelu(input)
quant:
  input: saturates(-5, inf)
support:
  - { input: [float, q8, q16] }
