op: ElementWiseExp
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: precision == fp16
    decompose: qnn.RawExp(qnn.ReluMinMax(input, -87, 88))
support:
  - { input: [float, q8, q16] }
