op: ElementWiseNeg
layout: elementwise
inputs:
  input: { rank: 1..=4 }
fallback:
  - when: holds_integers(input)
    decompose: qnn.ElementWiseSubtract(number_as(input, 0), input)
support:
  - { input: [float, q8, q16] }
