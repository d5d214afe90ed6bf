op: ElementWiseNot
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - dtype(input) == bool
support:
  - { input: bool }
