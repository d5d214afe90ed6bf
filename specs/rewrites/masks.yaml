# Models hide attention scores with `-inf` or `finfo.min`, which fp16 does not hold. Before a softmax,
# its lowest number does the same. It replaces the score, as adding a number that large does in f32.

- rewrite: mask_filled_where_true
  match: qnn.Softmax(qnn.ElementWiseSelect(is_hidden, fill, scores))
  when: overflows_fp16(fill) && rank(fill) <= rank(scores)
  replace: softmax_without(is_hidden, scores)
  cases:
    - aten.softmax.int(aten.masked_fill.Scalar(randn(2, 4), tensor([false, true, false, true]), -inf), -1)

- rewrite: mask_filled_where_false
  match: qnn.Softmax(qnn.ElementWiseSelect(is_seen, scores, fill))
  when: overflows_fp16(fill) && rank(fill) <= rank(scores)
  replace: qnn.Softmax(choose(is_seen, scores, -65504.0))
  cases:
    - aten.softmax.int(aten.where.ScalarOther(tensor([[true, false], [false, false]]), randn(2, 2), -3e38), -1)

- rewrite: mask_added_where_true
  match: qnn.Softmax(qnn.ElementWiseAdd(scores, qnn.ElementWiseSelect(is_hidden, fill, bias)))
  when: overflows_fp16(fill)
  replace: expand(softmax_without(is_hidden, shifted(scores, bias)), shape(matched))
  cases:
    - |
      let mask = aten.masked_fill.Scalar(randn(2, 3), tensor([[false, true, false], [true, true, true]]), -3e38);
      aten.softmax.int(aten.add.Tensor(randn(2, 2, 3), mask), -1)

- rewrite: mask_added_where_false
  match: qnn.Softmax(qnn.ElementWiseAdd(scores, qnn.ElementWiseSelect(is_seen, bias, fill)))
  when: overflows_fp16(fill)
  replace: expand(qnn.Softmax(choose(is_seen, shifted(scores, bias), -65504.0)), shape(matched))
  cases:
    - |
      let mask = aten.where.Scalar(tensor([true, false, true]), 0.0, -inf);
      aten.softmax.int(aten.add.Tensor(randn(2, 3), mask), -1)

- rewrite: mask_added_as_product
  doc: As in `scores + (1 - mask) * finfo.min`.
  match: qnn.Softmax(qnn.ElementWiseAdd(scores, qnn.ElementWiseMultiply(hiding, fill)))
  when: overflows_fp16(fill) && rank(fill) <= rank(scores)
  replace: softmax_without(hiding > 0, scores + qnn.Relu(-hiding) * 65504.0)
  cases:
    - |
      let mask = aten.mul.Tensor(tensor([[0.0, 1.0, 0.0], [1.0, 1.0, 1.0]]), -3e38);
      aten.softmax.int(aten.add.Tensor(randn(2, 3), mask), -1)

- rewrite: mask_added_as_constant
  match: qnn.Softmax(qnn.ElementWiseAdd(scores, mask))
  let:
    is_hidden: mask < -65504.0
  when: is_constant(mask) && floats(mask).any(|value| value < -65504)
  replace: softmax_without(is_hidden, shifted(scores, choose(is_hidden, 0.0, mask)))
  cases:
    - aten.softmax.int(aten.add.Tensor(randn(2, 2, 2), constant(tensor([[0.0, -inf], [0.0, 0.0]]))), -1)
    - aten.softmax.int(aten.add.Tensor(randn(2, 3), constant(tensor([0.5, -3e38, -1.0]))), -1)

- fn: "overflows_fp16(fill: Tensor) -> bool"
  doc: Whether it is one number below the lowest of fp16, as `-inf` and `finfo.min` are.
  released: true
  body: is_literal(fill) && item(fill) < -65504

- fn: "softmax_without(is_hidden: Tensor, scores: Tensor) -> Tensor"
  doc: Softmax in which hidden scores get no weight. A row that is all hidden is uniform.
  released: true
  body: qnn.Softmax(choose(is_hidden, -65504.0, scores))
