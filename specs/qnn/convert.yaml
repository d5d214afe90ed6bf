# From one encoding to another. The quantizer adds it, and rules do not.
op: Convert
layout: elementwise
inputs:
  input: {}
support:
  - { input: [q8, q8, q16, q16], output: [q8, q16, q8, q16] }
