op: ElementWiseLog
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: precision != fp16 && precision != w8a8
    decompose: qnn.RawLog(input)
support:
  - { input: [float, q8] }
