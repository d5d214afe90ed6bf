# The tanh approximation. It is within 0.0005 of Gelu, and so within the HTP's own error.
op: TanhGelu
vendor_name: Gelu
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
