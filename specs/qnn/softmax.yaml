# Over the last axis.
op: Softmax
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: rank(input) > 4
    decompose: qnn.Reshape(qnn.Softmax(as_rows(input)), shape(input))
quant:
  output: covers(0, 1)
support:
  - { input: [float, q8, q16] }
