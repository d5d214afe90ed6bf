fault: integer_division_by_a_power_of_two
doc: It divides integers by a positive power of two with a shift, which rounds down.
match: qnn.ElementWiseDivide(lhs, rhs)
when: |
  [i8, i16, i32, i64].contains(dtype(lhs)) && is_constant(rhs) && numel(rhs) == 1
    && (1..31).any(|bits| float(item(rhs)) == pow(2, bits))
workaround: qnn.ElementWiseNeg(qnn.ElementWiseDivide(lhs, qnn.ElementWiseNeg(rhs)))
reproducers:
  - qnn.ElementWiseDivide(tensor([-7, -1, 7]), constant(tensor([4])))
