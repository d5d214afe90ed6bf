# These serve any op whose `layout` lets its axes be merged.

- form: at_rank_4
  doc: The node with its axes merged, or with more added, until it has four.
  rank: 4
  cases:
    - qnn.ElementWiseAdd(randn(2, 3, 2, 3, 4), randn(3, 4))
    - qnn.Tanh(randn(3, 4))

- form: at_rank_2
  doc: The node on matrices.
  rank: 2
  cases:
    - qnn.ReduceSum(randn(2, 3, 4), [2])

- form: at_rank_1
  doc: The node on vectors.
  cost: 1
  rank: 1
  cases:
    - qnn.ElementWiseMultiply(randn(2, 3, 4), randn(2, 3, 4))

- form: broadcast_before
  doc: An elementwise node whose operands all have its shape.
  cost: 2
  when: computed_by(matched, "elementwise") && operands(matched).any(|operand| shape(operand) != shape(matched))
  replace: with_operands(matched, operands(matched).map(|operand| expand(operand, shape(matched))))
  cases:
    - qnn.ElementWiseSelect(randbool(3, 1), randn(3, 4), constant(tensor(2.0)))
    - qnn.ElementWiseMultiply(randn(3, 1, 4, 5), randn(3, 1, 1, 5))
