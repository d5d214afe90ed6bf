# Multiplies negative values by `alpha`.
op: Prelu
layout: elementwise
inputs:
  input: { rank: 1..=4 }
  alpha: { rank: 1..=4, like: input }
requires:
  - is_float(dtype(input))
  - broadcast(shape(input), shape(alpha)) == shape(input)
fallback:
  # The HTP is reliable only with one slope, or one for each place of the last axis.
  - when: numel(alpha) != size(alpha, -1)
    decompose: |
      let is_positive = qnn.ElementWiseGreater(input, number_as(input, 0));
      qnn.ElementWiseSelect(is_positive, input, qnn.ElementWiseMultiply(input, alpha))
support:
  - { input: [float, q8, q16] }
