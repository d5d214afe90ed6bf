# Integer division truncates.
op: ElementWiseDivide
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
fallback:
  - when: precision == fp16 && is_float(dtype(lhs)) && !is_constant(rhs)
    decompose: |
      let is_large = qnn.ElementWiseGreater(qnn.ElementWiseAbs(rhs), number_as(rhs, 16384));
      let scale = qnn.ElementWiseSelect(is_large, number_as(rhs, 0.25), number_as(rhs, 1));
      qnn.RawDivide(qnn.ElementWiseMultiply(lhs, scale), qnn.ElementWiseMultiply(rhs, scale))
  # For a single power of two the HTP shifts, which rounds down. It does not for a negative divisor.
  - when: |
      [i8, i16, i32, i64].contains(dtype(lhs)) && is_constant(rhs) && numel(rhs) == 1
        && (1..31).any(|bits| float(item(rhs)) == pow(2, bits))
    decompose: qnn.ElementWiseNeg(qnn.ElementWiseDivide(lhs, qnn.ElementWiseNeg(rhs)))
support:
  - { lhs: [float, q8, q16, i32] }
