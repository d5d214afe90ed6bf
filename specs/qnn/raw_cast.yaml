# The HTP's own cast, for whole numbers that the new dtype holds.
op: RawCast
vendor_name: Cast
layout: elementwise
inputs:
  input: { rank: 1..=4 }
params:
  dtype: { type: dtype }
outputs:
  output: { dtype: dtype }
# SoCs without fp16 have these two float casts as well.
quant:
  input: integer
  output: integer
support:
  - { input: i32, output: [u8, float] }
  - { input: float, output: i32 }
