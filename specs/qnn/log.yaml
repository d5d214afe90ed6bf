op: ElementWiseLog
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: quantized && activation_bits == 16
    decompose: qnn.RawLog(input)
support:
  - { input: [float, q8] }
samples:
  - uniform(1, 4, [2, 6, 4, 8])
cases:
  - tensor([0.0, 0.5, 100.0])
  - precision: quantized
    args: uniform(1, 4, [8])
