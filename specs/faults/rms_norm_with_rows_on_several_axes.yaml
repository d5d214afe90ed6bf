fault: rms_norm_with_rows_on_several_axes
doc: With rows on several axes, its RMS norm is wrong for many shapes, and then spoils other tensors too.
occurs:
  - { precision: [fp16, w8a8] }
match: qnn.RmsNorm(x, gamma, epsilon, _)
when: rank(x) > 2 && product(shape(x)[..-2]) > 1
workaround: qnn.Reshape(qnn.RmsNorm(as_rows(x), gamma, epsilon, [1]), shape(x))
reproducers:
  - qnn.RmsNorm(randn(12, 1, 64), constant(rand(64) + 0.5), 1e-5, [2])
  - qnn.RmsNorm(randn(1, 12, 2, 64), constant(rand(64) + 0.5), 1e-5, [3])
  - qnn.RmsNorm(randn(1, 16, 8, 32), constant(rand(32) + 0.5), 1e-5, [3])
  - qnn.RmsNorm(randn(3, 16, 20), constant(rand(20) + 0.5), 1e-5, [2])
