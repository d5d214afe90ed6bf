# Python's `%` on integers: the result has the sign of `rhs`.
op: ElementWiseMod
layout: elementwise
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
requires:
  - holds_integers(lhs)
support:
  - { lhs: i32 }
samples:
  - randint(-3, 4, [2, 6, 4, 8]), cycle([3, -3, 2], [8])
