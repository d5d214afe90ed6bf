fault: comparison_of_signed_zeros
doc: Its comparisons tell -0.0 from 0.0, but for Less and Greater.
occurs:
  - { precision: fp16, sdk: "<2.50" }
when: |
  [qnn.ElementWiseEqual, qnn.ElementWiseNotEqual, qnn.ElementWiseLessEqual, qnn.ElementWiseGreaterEqual].any(|op| computed_by(matched, op))
    && is_float(dtype(operands(matched)[0]))
# It would fold a plain negation into the faulty comparison.
workaround: |
  let (lhs, rhs) = (operands(matched)[0], operands(matched)[1]);
  let (is_less, is_greater) = (qnn.ElementWiseLess(lhs, rhs), qnn.ElementWiseGreater(lhs, rhs));
  if computed_by(matched, qnn.ElementWiseLessEqual) {
    qnn.ElementWiseXor(is_greater, full([], 1, bool))
  } else if computed_by(matched, qnn.ElementWiseGreaterEqual) {
    qnn.ElementWiseXor(is_less, full([], 1, bool))
  } else if computed_by(matched, qnn.ElementWiseEqual) {
    !(is_less | is_greater)
  } else {
    is_less | is_greater
  }
reproducers:
  - |
    qnn.ElementWiseEqual(qnn.ElementWiseNeg(tensor([0.0, -0.0, 1.0, -1.0])), tensor([0.0, -0.0, 0.0, 0.0]))
  - |
    qnn.ElementWiseNotEqual(qnn.ElementWiseNeg(tensor([0.0, -0.0, 1.0, -1.0])), tensor([0.0, -0.0, 0.0, 0.0]))
  - |
    qnn.ElementWiseLessEqual(qnn.ElementWiseNeg(tensor([0.0, -0.0, 1.0, -1.0])), tensor([0.0, -0.0, 0.0, 0.0]))
  - |
    qnn.ElementWiseGreaterEqual(qnn.ElementWiseNeg(tensor([0.0, -0.0, 1.0, -1.0])), tensor([0.0, -0.0, 0.0, 0.0]))
