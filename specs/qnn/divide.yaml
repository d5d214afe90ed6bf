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
support:
  - { lhs: [float, q8, q16, i32] }
