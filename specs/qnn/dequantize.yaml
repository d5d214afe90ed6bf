# From fixed point to floats. The quantizer adds it, and rules do not.
op: Dequantize
layout: elementwise
inputs:
  input: {}
support:
  - { input: [q8, q16], output: float }
