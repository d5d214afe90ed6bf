fault: rms_norm_with_rows_on_several_axes
doc: With rows on several axes, its RMS norm is wrong for many shapes, and then spoils other tensors too.
occurs:
  - { precision: [fp16, w8a8] }
match: qnn.RmsNorm(x, gamma, epsilon, _)
when: rank(x) > 2 && product(shape(x)[..-2]) > 1
workaround: |
  // A few sequences keep their tiles, which saves more than the slices take.
  if !quantized && rank(x) == 3 && size(x, 0) <= 4 && size(x, 1) >= 8 {
    qnn.Concat((0..size(x, 0)).map(|at| qnn.RmsNorm(part(x, 0, at, at + 1), gamma, epsilon, [2])), 0)
  } else {
    qnn.Reshape(qnn.RmsNorm(as_rows(x), gamma, epsilon, [1]), shape(x))
  }
reproducers:
  - qnn.RmsNorm(randn(12, 1, 64), constant(rand(64) + 0.5), 1e-5, [2])
  - qnn.RmsNorm(randn(1, 12, 2, 64), constant(rand(64) + 0.5), 1e-5, [3])
  - qnn.RmsNorm(randn(1, 16, 8, 32), constant(rand(32) + 0.5), 1e-5, [3])
  - qnn.RmsNorm(randn(3, 16, 20), constant(rand(20) + 0.5), 1e-5, [2])
