fault: tanh_after_convolution
doc: It fuses a tanh into the convolution or the linear layer before it, also through a sum, and small results are then 3.7% too small.
occurs:
  - { precision: fp16, arch: ">=V73" }
match: qnn.Tanh(x)
when: follows_layer(x) || follows(x, [qnn.FullyConnected], [qnn.Reshape, qnn.Transpose, qnn.StridedSlice, qnn.ElementWiseAdd])
workaround: qnn.Tanh(qnn.Barrier(x))
reproducers:
  - |
    let filter = constant(randn(3, 3, 16, 3) * 0.1);
    qnn.Tanh(qnn.Conv2d(randn(1, 8, 8, 16) * 0.05, filter, None, [1, 1], [[1, 1], [1, 1]], [1, 1]))
  - qnn.Tanh(qnn.FullyConnected(randn(1, 16) * 0.05, constant(randn(32, 16) * 0.1)))
  - |
    let x = randn(1, 16) * 0.05;
    let gates = qnn.FullyConnected(x, constant(randn(32, 16) * 0.1));
    qnn.Tanh(qnn.ElementWiseAdd(gates, qnn.FullyConnected(x, constant(randn(32, 16) * 0.1))))
  - |
    let fed = qnn.FullyConnected(randn(10, 48) * 0.05, constant(randn(96, 48) * 0.1));
    qnn.Tanh(qnn.ElementWiseAdd(qnn.StridedSlice(fed, [[0, 2, 1], [64, 96, 1]]), randn(2, 32) * 0.02))
