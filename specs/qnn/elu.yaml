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
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), alpha = 0.5
