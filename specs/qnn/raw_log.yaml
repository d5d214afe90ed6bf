# The HTP's own logarithm, which gives -7.6 for zero.
op: RawLog
vendor_name: ElementWiseLog
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
meaning: qnn.ElementWiseLog(input)
quant:
  # With finer steps, the result is garbage.
  output: covers(-2.5, 2.5)
support:
  - { input: [float, q16] }
samples:
  - uniform(1, 4, [2, 6, 4, 8])
