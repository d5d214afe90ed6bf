op: ElementWiseSelect
layout: elementwise
inputs:
  condition: {}
  then: {}
  otherwise: { like: then }
outputs:
  output: { dtype: dtype(then) }
requires:
  - dtype(condition) == bool
support:
  - { then: [float, q8, q16, i32], condition: bool }
