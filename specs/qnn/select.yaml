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
quant:
  then: clips_to(output)
  otherwise: clips_to(output)
support:
  - { then: [float, q8, q16, i32], condition: bool }
cases:
  - randbool(3, 1), cycle([33554433, 33554434, 33554432, 33554434, 33554435], [3, 4]), tensor([-1])
