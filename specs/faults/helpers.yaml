- fn: "is_conversion(x: Tensor) -> bool"
  doc: Whether it comes from one of the nodes that the quantizer adds.
  body: '["Quantize", "Dequantize", "Convert"].any(|op| computed_by(x, op))'

- fn: "follows(x: Tensor, ops: [str], through: [str]) -> bool"
  doc: Whether it comes from one of the QNN ops `ops`, with only those of `through` in between.
  body: sources(x, through).any(|source| ops.any(|op| computed_by(source, op)))
