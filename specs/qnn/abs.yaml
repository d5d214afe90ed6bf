op: ElementWiseAbs
layout: elementwise
inputs:
  input: { rank: 1..=4 }
support:
  - { input: [float, q8, q16, i32] }
