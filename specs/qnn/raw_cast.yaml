# The HTP's own cast to u8, which saturates where PyTorch wraps.
op: RawCast
vendor_name: Cast
layout: elementwise
inputs:
  input: {}
outputs:
  output: { dtype: u8 }
support:
  - { input: i32, output: u8 }
