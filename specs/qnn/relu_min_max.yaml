# Clamps floats. Either bound may be infinite.
op: ReluMinMax
layout: elementwise
inputs:
  input: {}
params:
  min_value: { type: f32 }
  max_value: { type: f32 }
requires:
  - is_float(dtype(input))
quant:
  input: clips_to(output)
support:
  - { input: [float, q8, q16] }
