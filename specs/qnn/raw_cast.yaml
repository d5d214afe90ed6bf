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
meaning: qnn.Cast(input, dtype)
# SoCs without fp16 have these two float casts as well.
quant:
  input: integer
  output: integer
support:
  - { input: i32, output: [u8, float] }
  - { input: float, output: i32 }
samples:
  - cycle([0.0, 200.0, 7.0], [2, 6, 4, 8]), dtype = u8
