fault: one_output_for_each_piece_of_a_row
doc: It cannot compile a linear layer with one output, on the pieces of another layer's single row.
occurs:
  - { precision: fp16 }
match: qnn.FullyConnected(x, weights, bias)
when: |
  rank(x) == 2 && is_float(dtype(x)) && size(weights, 0) == 1 && size(x, 0) > 1
    && sources(x, ["Reshape"]).any(|source| size(source, -1) == numel(x) && !is_constant(source))
workaround: plus_bias(qnn.ReduceSum(qnn.ElementWiseMultiply(x, weights), [1]), bias)
reproducers:
  - |
    let row = qnn.FullyConnected(randn(1, 3), constant(randn(20, 3)), constant(randn(20)));
    qnn.Reshape(qnn.FullyConnected(qnn.Reshape(row, [1, 5, 4]), constant(randn(1, 4)), constant(randn(1))), [1, 5])
