fault: bias_after_transposed_convolution
doc: It takes a broadcast sum for the bias of the transposed convolution before it, and gets that wrong.
occurs:
  - { precision: quantized }
match: qnn.ElementWiseAdd(layer, bias)
when: acts_as_bias(bias, layer)
workaround: qnn.ElementWiseSubtract(layer, qnn.ElementWiseNeg(bias))
reproducers:
  - |
    let layer = qnn.TransposeConv2d(randn(1, 4, 4, 3), constant(randn(2, 2, 3, 4)), None, [2, 2], [[0, 0], [0, 0]], [0, 0]);
    qnn.ElementWiseAdd(layer, randn(4))
