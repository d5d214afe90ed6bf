- fn: "is_conversion(x: Tensor) -> bool"
  doc: Whether it comes from one of the nodes that the quantizer adds.
  body: '["Quantize", "Dequantize", "Convert"].any(|op| computed_by(x, op))'
