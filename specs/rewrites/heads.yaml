# With grouped heads, each head of keys or values serves several heads of queries. Models repeat it,
# which copies the whole cache for every token. These stack the queries of a group in its place.

- rewrite: product_with_repeated_heads
  match: qnn.MatMul(lhs, qnn.Reshape(qnn.Tile(heads, multiples), sizes), false, transpose_in1)
  let:
    repeated: (0..len(multiples)).filter(|axis| multiples[axis] != 1)
  when: |
    len(repeated) == 1 && shape(lhs)[..-2] == sizes[..-2] && numel(matched) > 0 && numel(heads) > 0
      && size(heads, repeated[0]) == 1 && product(shape(heads)[repeated[0]..]) == product(sizes[-2..])
  replace: reshape(by_groups(lhs, reshape(heads, [1, -1] + sizes[-2..]), transpose_in1), shape(matched))
  cases:
    - |
      let keys = aten.reshape(aten.expand(aten.unsqueeze(randn(2, 2, 5, 8), 2), [2, 2, 3, 5, 8]), [2, 6, 5, 8]);
      let values = aten.reshape(aten.expand(aten.unsqueeze(randn(2, 2, 5, 4), 2), [2, 2, 3, 5, 4]), [2, 6, 5, 4]);
      aten.scaled_dot_product_attention(randn(2, 6, 2, 8), keys, values)

- rewrite: product_with_gathered_heads
  match: qnn.MatMul(lhs, qnn.Gather(heads, indices, axis), false, transpose_in1)
  let:
    group: numel(indices) / max(size(heads, axis), 1)
  when: |
    is_constant(indices) && axis == rank(heads) - 3 && group > 1 && numel(matched) > 0 && numel(heads) > 0
      && shape(lhs)[..-2] == shape(heads)[..-3] + [group * size(heads, axis)]
      && ints(indices) == (0..numel(indices)).map(|head| head / group)
  replace: reshape(by_groups(lhs, reshape(heads, [1, -1] + shape(heads)[-2..]), transpose_in1), shape(matched))
  cases:
    - aten.scaled_dot_product_attention(randn(1, 6, 1, 8), randn(1, 2, 5, 8), randn(1, 2, 5, 4), enable_gqa = true)

- fn: "by_groups(rows: Tensor, heads: Tensor, is_transposed: bool) -> Tensor"
  doc: The product of each of the matrices `heads` with its share of `rows`.
  body: qnn.MatMul(reshape(rows, [1, size(heads, 1), -1, size(rows, -1)]), heads, false, is_transposed)
