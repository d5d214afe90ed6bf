# The HTP's own division, which gives 0 for a computed divisor beyond 16384.
op: RawDivide
vendor_name: ElementWiseDivide
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
meaning: qnn.ElementWiseDivide(lhs, rhs)
support:
  - { lhs: float }
samples:
  - uniform(-4, 4, [2, 3, 6, 4, 8]), uniform(1, 4, [4, 8])
