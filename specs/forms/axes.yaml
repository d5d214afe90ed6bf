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

- form: rows_in_eights
  doc: A node that works on each row by itself, with its rows on two axes. The HTP's tiles are 8 by 8 rows.
  cost: 1
  let:
    rows: numel(matched) / max(size(matched, -1), 1)
  when: |
    computed_by(matched, "elementwise") && rows >= 64 && rows % 8 == 0 && !(rank(matched) == 4 && size(matched, 1) % 8 == 0)
      && operands(matched).all(|operand| shape(operand) == shape(matched) || numel(operand) == size(operand, -1))
  replace: |
    let folded = operands(matched).map(|own| reshape(own, if shape(own) == shape(matched) { [1, 8, rows / 8, -1] } else { [-1] }));
    qnn.Reshape(with_operands(matched, folded), shape(matched))
  cases:
    - qnn.ElementWiseAdd(randn(1, 64, 3), randn(3))

- form: broadcast_before
  doc: An elementwise node whose operands all have its shape.
  cost: 2
  when: computed_by(matched, "elementwise") && operands(matched).any(|operand| shape(operand) != shape(matched))
  replace: with_operands(matched, operands(matched).map(|operand| expand(operand, shape(matched))))
  cases:
    - qnn.ElementWiseSelect(randbool(3, 1), randn(3, 4), constant(tensor(2.0)))
    - qnn.ElementWiseMultiply(randn(3, 1, 4, 5), randn(3, 1, 1, 5))
