# The integer nearest to `input + 32768`: the reverse of FromCodes.
op: ToCodes
vendor_name: Cast
layout: elementwise
inputs:
  input: { rank: 1..=4 }
outputs:
  output: { dtype: i32 }
quant:
  input: fixed(bits = 16, scale = 1, zero_point = 32768)
  output: integer
support:
  - { input: q16, output: i32 }
