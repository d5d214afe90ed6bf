op: Sigmoid
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
quant:
  input: saturates(-12, 12)
  output:
    - fixed(bits = 8, scale = 1.0 / 256, zero_point = 0)
    - fixed(bits = 16, scale = 1.0 / 65536, zero_point = 0)
support:
  - { input: [float, q8, q16] }
cases:
  - qnn.ElementWiseAdd(uniform(-4, 4, [2, 16, 64]), constant(uniform(-4, 4, [16, 64])))
