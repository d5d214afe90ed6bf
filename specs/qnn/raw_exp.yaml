# The HTP's own exponential, which gives garbage below -88 and above 89.
op: RawExp
vendor_name: ElementWiseExp
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
meaning: qnn.ElementWiseExp(input)
support:
  - { input: float }
