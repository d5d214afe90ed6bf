# Models spread a padding mask over all queries before they use it. These keep it a single row, with
# which the HTP adds it to the scores at almost no cost.

- rewrite: and_with_true
  match: qnn.ElementWiseAnd(x, constant)
  when: is_constant(constant) && !is_constant(x) && !ints(cast(constant, i64)).contains(0)
  replace: expand(x, shape(matched))
  cases:
    - aten.logical_and(constant(tensor([[true], [true], [true]])), randbool(1, 4))
    - aten.logical_and(randbool(1, 4), constant(tensor([[true], [false]])))

- rewrite: select_with_true
  doc: As for the mask of a model that hides nothing.
  match: qnn.ElementWiseSelect(condition, then, _)
  when: is_constant(condition) && !is_constant(then) && shape(then) == shape(matched) && !ints(cast(condition, i64)).contains(0)
  replace: then
  cases:
    - aten.where.self(constant(tensor([true, true, true])), randn(2, 3), randn(2, 3))

- rewrite: select_before_expand
  match: qnn.ElementWiseSelect(qnn.Tile(condition, multiples), then, otherwise)
  when: is_literal(then) && is_literal(otherwise) && only_broadcasts(condition, multiples)
  replace: expand(qnn.ElementWiseSelect(condition, then, otherwise), shape(matched))
  cases:
    - aten.where.Scalar(aten.expand(randbool(1, 4), [3, 4]), 0.5, -2.0)

- rewrite: max_before_expand
  match: qnn.ReduceMax(qnn.Tile(x, multiples), axes)
  when: only_broadcasts(x, multiples)
  replace: expand(qnn.ReduceMax(x, axes), shape(matched))
  cases:
    - aten.amax(aten.expand(randn(2, 1, 4), [2, 3, 4]), [-1], true)
    - aten.amax(aten.repeat(randn(2, 4), [2, 1]), [-1], true)

- rewrite: add_broadcasts_itself
  match: qnn.ElementWiseAdd(x, qnn.Tile(y, multiples))
  when: only_broadcasts(y, multiples) && broadcast(shape(x), shape(y)) == shape(matched)
  replace: qnn.ElementWiseAdd(x, y)
  cases:
    - aten.add.Tensor(aten.expand(randn(1, 4), [3, 4]), randn(2, 3, 4))
    - aten.add.Tensor(randn(4), aten.expand(randn(1, 4), [3, 4]))

- rewrite: multiply_broadcasts_itself
  match: qnn.ElementWiseMultiply(x, qnn.Tile(y, multiples))
  when: only_broadcasts(y, multiples) && broadcast(shape(x), shape(y)) == shape(matched)
  replace: qnn.ElementWiseMultiply(x, y)
  cases:
    - aten.mul.Tensor(randn(3, 4), aten.expand(randn(3, 1), [3, 4]))

- fn: "only_broadcasts(x: Tensor, multiples: [int]) -> bool"
  doc: Whether a Tile repeats only axes of size 1, as `expand` does.
  released: true
  body: zip(shape(x), multiples).all(|(length, times)| times == 1 || (length == 1 && times > 0))
