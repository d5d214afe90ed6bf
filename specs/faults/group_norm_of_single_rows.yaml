fault: group_norm_of_single_rows
doc: >-
  On a batch of single rows with few channels, it folds a constant factor into the norm before it,
  wrongly.
occurs:
  - { precision: fp16, sdk: ">=2.48" }
match: qnn.GroupNorm(x, gamma, beta, epsilon, groups)
when: rank(x) == 4 && size(x, 0) > 1 && size(x, 1) == 1 && size(x, 2) > 1 && size(x, 3) < 32
workaround: |
  let columns = qnn.Reshape(x, [size(x, 0), size(x, 2), 1, size(x, 3)]);
  qnn.ReluMinMax(qnn.Reshape(qnn.GroupNorm(columns, gamma, beta, epsilon, groups), shape(x)), -65504, 65504)
reproducers:
  - |
    let norm = qnn.GroupNorm(randn(2, 1, 32, 6), constant(rand(6) + 0.5), constant(randn(6)), 1e-5, 2);
    qnn.ElementWiseMultiply(norm, constant(randn(2, 1, 1, 6)))
