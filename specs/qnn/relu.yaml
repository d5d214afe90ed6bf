op: Relu
layout: elementwise
inputs:
  input: {}
fallback:
  - when: "!is_float(dtype(input))"
    decompose: qnn.ElementWiseMaximum(input, number_as(input, 0))
quant:
  input: clips_to(output)
support:
  - { input: [float, q8, q16] }
cases:
  - randint(-3, 4, [2, 3, 4, 5, 6])
