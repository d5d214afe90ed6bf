op: ElementWiseCeil
layout: elementwise
inputs:
  input: { rank: 1..=4 }
identity_when: "!is_float(dtype(input))"
meaning: qnn.ElementWiseNeg(qnn.ElementWiseFloor(qnn.ElementWiseNeg(input)))
support:
  - { input: [float, q8, q16] }
