fault: linear_on_pieces_of_a_row
doc: It gets a linear layer on the pieces of a row wrong, or cannot compile it, if the results are joined again.
occurs:
  - { precision: fp16 }
match: qnn.Reshape(qnn.FullyConnected(x, weights, bias), sizes)
when: |
  is_float(dtype(x)) && !sizes.is_empty() && sizes[-1] > size(weights, 0)
    && sources(x, [qnn.Reshape]).any(|source| rank(source) > 0 && size(source, -1) > size(weights, 1))
workaround: qnn.Reshape(linear_by_convolution(x, weights, bias), sizes)
reproducers:
  - |
    let pieces = qnn.Reshape(randn(1, 5, 96), [60, 8]);
    qnn.Reshape(qnn.FullyConnected(pieces, constant(randn(8, 8)), constant(randn(8))), [1, 5, 96])
  - |
    let row = qnn.FullyConnected(randn(1, 3), constant(randn(20, 3)), constant(randn(20)));
    qnn.Reshape(qnn.FullyConnected(qnn.Reshape(row, [1, 5, 4]), constant(randn(1, 4)), constant(randn(1))), [1, 5])
