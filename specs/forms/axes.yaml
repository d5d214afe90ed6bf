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
  doc: A selection whose operands all have its shape.
  cost: 2
  match: qnn.ElementWiseSelect(condition, then, otherwise)
  when: "[condition, then, otherwise].any(|operand| shape(operand) != shape(matched))"
  replace: |
    let sizes = shape(matched);
    qnn.ElementWiseSelect(expand(condition, sizes), expand(then, sizes), expand(otherwise, sizes))
  cases:
    - qnn.ElementWiseSelect(randbool(3, 1), randn(3, 4), constant(tensor(2.0)))
