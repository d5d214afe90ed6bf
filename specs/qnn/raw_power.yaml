# The HTP's own power, which is wrong for a base of zero.
op: RawPower
vendor_name: ElementWisePower
layout: elementwise
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
requires:
  - is_float(dtype(lhs))
meaning: qnn.ElementWisePower(lhs, rhs)
support:
  - { lhs: float }
samples:
  - uniform(1, 4, [2, 6, 4, 8]), uniform(-1, 2, [8])
