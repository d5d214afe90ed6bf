- fn: "is_conversion(x: Tensor) -> bool"
  doc: Whether it comes from one of the nodes that the quantizer adds.
  body: '[qnn.Quantize, qnn.Dequantize, qnn.Convert].any(|op| computed_by(x, op))'

- fn: "follows_layer(x: Tensor) -> bool"
  doc: Whether it is a convolution's result, or a sum with one. A linear layer on one row runs as a convolution.
  body: |
    sources(x, [qnn.Reshape, qnn.Transpose, qnn.StridedSlice, qnn.ElementWiseAdd]).any(|source| {
      computed_by(source, qnn.Conv2d) || computed_by(source, qnn.DepthWiseConv2d)
        || (computed_by(source, qnn.FullyConnected) && numel(source) == size(source, -1))
    })
