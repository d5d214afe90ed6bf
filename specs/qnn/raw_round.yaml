# The HTP's own rounding, which moves the odd numbers from 1025 to 2047.
op: RawRound
vendor_name: ElementWiseRound
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
meaning: qnn.ElementWiseRound(input)
support:
  - { input: float }
