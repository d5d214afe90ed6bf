# The HTP's own arctangent, which gives garbage beyond 32768.
op: RawAtan
vendor_name: ElementWiseAtan
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
meaning: qnn.ElementWiseAtan(input)
support:
  - { input: float }
