fault: rms_norm_after_row_broadcast
doc: >-
  It regroups the rows of the elementwise ops before an RMS norm, and pairs a broadcast operand with
  the wrong ones.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: qnn.RmsNorm(x, gamma, epsilon, axes)
when: follows_row_broadcast(x)
workaround: qnn.RmsNorm(-x, -gamma, epsilon, axes)
reproducers:
  - |
    qnn.RmsNorm(qnn.ElementWiseAdd(randn(2, 16, 64), constant(randn(16, 64))), constant(rand(64) + 0.5), 1e-5, [2])
  - |
    qnn.RmsNorm(qnn.ElementWiseAdd(randn(2, 12, 64), constant(randn(12, 64))), constant(rand(64) + 0.5), 1e-5, [2])
