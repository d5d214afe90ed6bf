fault: rms_norm_of_one_element
doc: It cannot compile an RMS norm of rows that have one element.
occurs:
  - { precision: quantized }
match: qnn.RmsNorm(x, gamma, epsilon, axes)
when: size(x, -1) == 1
workaround: |
  let pairs = qnn.RmsNorm(qnn.Concat([x, x], axes[0]), qnn.Concat([gamma, gamma], 0), epsilon, axes);
  part(pairs, axes[0], 0, 1)
reproducers:
  - qnn.RmsNorm(randn(9, 1), constant(rand(1) + 0.5), 1e-5, [1])
