op: Barrier
vendor_name: ElementWiseMaximum
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
support:
  - { lhs: float }
