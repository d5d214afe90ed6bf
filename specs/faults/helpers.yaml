- fn: "is_conversion(x: Tensor) -> bool"
  doc: Whether it comes from one of the nodes that the quantizer adds.
  body: '[qnn.Quantize, qnn.Dequantize, qnn.Convert].any(|op| computed_by(x, op))'
