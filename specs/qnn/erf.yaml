# The HTP has no such op.
op: Erf
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  # tanh of an odd polynomial, fitted on [0, 4] with an error of at most 1.4e-5.
  - decompose: |
      let x = qnn.ReluMinMax(input, -4, 4);
      let square = qnn.ElementWiseMultiply(x, x);
      let factor = [-0.001099977, 0.1033695, 1.128288].fold(number_as(x, -0.0001548667), |acc, term| {
        qnn.ElementWiseAdd(qnn.ElementWiseMultiply(acc, square), number_as(x, term))
      });
      qnn.Tanh(qnn.ElementWiseMultiply(factor, x))
cases:
  - uniform(-6, 6, [256])
