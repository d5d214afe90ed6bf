fault: two_selections_after_a_slice
doc: It crashes on a selection from another selection, which reads a slice.
occurs:
  - { precision: w8a8 }
match: qnn.ElementWiseSelect(_, then, otherwise)
when: |
  is_float(dtype(matched)) && [then, otherwise].any(|inner| {
    computed_by(inner, qnn.ElementWiseSelect) && operands(inner).any(|operand| computed_by(operand, qnn.StridedSlice))
  })
workaround: |
  with_operands(matched, operands(matched).map(|it| if computed_by(it, qnn.ElementWiseSelect) { qnn.Barrier(it) } else { it }))
reproducers:
  - |
    let x = qnn.StridedSlice(rand(1, 8, 24) * 1.6 - 0.8, [[0, 1, 1], [0, 8, 1], [1, 16, 1]]);
    let is_positive = qnn.ElementWiseGreater(x, constant(tensor([0.0])));
    let leaky = qnn.ElementWiseSelect(is_positive, x, qnn.ElementWiseMultiply(x, constant(tensor([0.1]))));
    qnn.ElementWiseSelect(constant(randbool(1, 8, 15)), constant(tensor([2.0])), leaky)
