fault: linear_reshaped_to_squares
doc: It confuses the axes of a linear layer whose result has five, if the last two have one size.
match: qnn.Reshape(qnn.FullyConnected(x, weights, bias), sizes)
when: is_float(dtype(x)) && len(sizes) == 5 && sizes[4] > 1 && sizes[3..] == repeat(size(weights, 0), 2)
workaround: qnn.Reshape(linear_by_convolution(x, weights, bias), sizes)
reproducers:
  - qnn.FullyConnected(randn(2, 3, 2, 8, 7), constant(randn(8, 7)), constant(randn(8)))
