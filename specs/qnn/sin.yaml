# In floats, the error grows with the angle: 52 dB up to 10, and 33 dB up to 100.
op: ElementWiseSin
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
