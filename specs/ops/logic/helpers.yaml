- fn: "comparable(lhs: Tensor, rhs: Tensor) -> (Tensor, Tensor)"
  doc: Both promoted, and held within fp16, as the HTP compares anything beyond that as a NaN.
  body: |
    let (lhs, rhs) = promoted(lhs, rhs);
    if !quantized && is_float(dtype(lhs)) && !(is_constant(lhs) && is_constant(rhs)) {
      (qnn.ReluMinMax(lhs, -65504, 65504), qnn.ReluMinMax(rhs, -65504, 65504))
    } else {
      (lhs, rhs)
    }

- fn: "needs_bit_arithmetic(lhs: Tensor, rhs: Tensor) -> bool"
  doc: Whether a bitwise op is on integers and cannot be folded. The HTP has such ops only for bools.
  body: result_type(lhs, rhs) != bool && !(is_constant(lhs) && is_constant(rhs))
