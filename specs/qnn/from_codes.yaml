# The real number `input - 32768`. The HTP's cast to a quantized type copies the stored value and
# ignores the scale, which is right for this one encoding.
op: FromCodes
vendor_name: Cast
layout: elementwise
inputs:
  input: { rank: 1..=4 }
outputs:
  output: { dtype: f32 }
quant:
  input: integer
  output: fixed(bits = 16, scale = 1, zero_point = 32768)
support:
  - { input: i32, output: q16 }
