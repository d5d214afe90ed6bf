fault: swish_at_16_bits
doc: It fuses `x * sigmoid(x)` into a kernel that is wrong at 16 bits, and spoils other tensors.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: qnn.ElementWiseMultiply(x, qnn.Sigmoid(x))
workaround: -(-x * qnn.Sigmoid(x))
reproducers:
  - |
    let x = qnn.FullyConnected(randn(1, 32, 8, 32), constant(randn(32, 32) * 0.2), constant(randn(32) * 0.1));
    qnn.FullyConnected(qnn.ElementWiseMultiply(x, qnn.Sigmoid(x)), constant(randn(8, 32) * 0.2), constant(randn(8)))
