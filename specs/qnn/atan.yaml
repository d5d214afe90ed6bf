op: ElementWiseAtan
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: precision == fp16
    decompose: qnn.RawAtan(qnn.ReluMinMax(input, -32000, 32000))
support:
  - { input: [float, q8, q16] }
