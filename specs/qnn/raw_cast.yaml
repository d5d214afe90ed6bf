# The HTP's own cast, for whole numbers that the new dtype holds.
op: RawCast
vendor_name: Cast
layout: elementwise
inputs:
  input: {}
params:
  dtype: { type: dtype }
outputs:
  output: { dtype: dtype }
support:
  - { input: i32, output: u8 }
  - { input: [float, q8, q16], output: i32 }
