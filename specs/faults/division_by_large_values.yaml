fault: division_by_large_values
doc: Its division gives 0 for a computed divisor beyond 16384.
occurs:
  - { precision: fp16 }
match: qnn.ElementWiseDivide(lhs, rhs)
when: is_float(dtype(lhs)) && !is_constant(rhs)
workaround: |
  let is_large = qnn.ElementWiseGreater(qnn.ElementWiseAbs(rhs), number_as(rhs, 16384));
  let scale = qnn.ElementWiseSelect(is_large, number_as(rhs, 0.25), number_as(rhs, 1));
  qnn.RawDivide(qnn.ElementWiseMultiply(lhs, scale), qnn.ElementWiseMultiply(rhs, scale))
reproducers:
  - qnn.ElementWiseDivide(tensor([30000.0, 20000.0, 3.0]), tensor([20000.0, -40000.0, 2.0]))
