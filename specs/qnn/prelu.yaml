# Multiplies negative values by `alpha`.
op: Prelu
layout: elementwise
inputs:
  input: { rank: 1..=4 }
  alpha: { rank: 1..=4, like: input }
requires:
  - is_float(dtype(input))
  - broadcast(shape(input), shape(alpha)) == shape(input)
fuses_after: [Conv2d, DepthWiseConv2d]
support:
  - { input: [float, q8, q16] }
