fault: layer_norm_after_row_broadcast
doc: >-
  It regroups the rows of the elementwise ops before a layer norm, and pairs a broadcast operand
  with the wrong ones.
occurs:
  - { precision: [fp16, w8a16, w16a16, w4a16] }
match: qnn.LayerNorm(x, gamma, beta, epsilon, axes)
when: rank(x) <= 4 && (!quantized || (is_constant(gamma) && !is_computed(beta))) && follows_row_broadcast(x)
workaround: qnn.LayerNorm(-x, -gamma, beta, epsilon, axes)
reproducers:
  - |
    qnn.LayerNorm(qnn.ElementWiseAdd(randn(2, 16, 64), constant(randn(16, 64))), constant(rand(64) + 0.5), constant(randn(64)), 1e-5, [2])
  - |
    qnn.LayerNorm(qnn.ElementWiseAdd(randn(2, 12, 64), constant(randn(12, 64))), constant(rand(64) + 0.5), constant(randn(64)), 1e-5, [2])
