# The HTP's own op, on matrices.
op: RawLogSoftmax
vendor_name: LogSoftmax
inputs:
  input: { rank: 2 }
params:
  axis: { type: u32, fixed: 1 }
requires:
  - rank(input) == 2 && is_float(dtype(input))
support:
  - { input: [float, q8, q16] }
