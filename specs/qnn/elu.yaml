op: Elu
layout: elementwise
inputs:
  input: { rank: 1..=4 }
params:
  alpha: { type: f32 }
requires:
  - is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
