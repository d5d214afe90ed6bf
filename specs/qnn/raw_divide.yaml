# The HTP's own division, which gives 0 for a computed divisor beyond 16384.
op: RawDivide
vendor_name: ElementWiseDivide
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
support:
  - { lhs: float }
