# Over the last axis.
op: Softmax
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: rank(input) > 4
    decompose: qnn.Reshape(qnn.Softmax(as_rows(input)), shape(input))
# Its results are off by about 0.3%.
fp16_bits: 7
quant:
  # The HTP's 16-bit kernel is wrong if its input has much finer steps than these.
  input: covers(-0.25, 0.25)
  output: covers(0, 1)
support:
  - { input: [float, q8, q16] }
samples:
  - uniform(-4, 4, [2, 6, 4, 8])
cases:
  - uniform(-4, 4, [2, 3, 2, 3, 2, 4])
