# From floats to fixed point. The quantizer adds it, and rules do not.
op: Quantize
layout: elementwise
inputs:
  input: {}
support:
  - { input: float, output: [q8, q16] }
