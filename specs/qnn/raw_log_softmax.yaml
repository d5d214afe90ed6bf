# The HTP's own op, on matrices.
op: RawLogSoftmax
vendor_name: LogSoftmax
inputs:
  input: { rank: 2 }
params:
  axis: { type: u32, fixed: 1 }
requires:
  - rank(input) == 2 && is_float(dtype(input))
meaning: qnn.LogSoftmax(input)
quant:
  # The HTP's 16-bit kernel is wrong if its output has much finer steps than these.
  output: covers(-2, 0)
support:
  - { input: [float, q8, q16] }
samples:
  - uniform(-4, 4, [6, 8])
