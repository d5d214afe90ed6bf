- form: pad_as_concatenation
  doc: Padding as a concatenation with constants.
  match: qnn.Pad(x, pads, value)
  replace: padded_by_joining(x, pads, value)
  cases:
    - qnn.Pad(randn(2, 3, 4), [[0, 0], [1, 0], [2, 1]], 0.5)

- form: concatenation_reversed
  doc: A concatenation of the parts in the other order, which a gather then restores.
  cost: 2
  match: qnn.Concat(parts, axis)
  let:
    total: size(matched, axis)
  replace: |
    let places = enumerate(parts).map(|(at, own)| {
      let end = total - parts[..at].map(|earlier| size(earlier, axis)).sum();
      (end - size(own, axis))..end
    });
    qnn.Gather(qnn.Concat(parts.reversed(), axis), vector(flatten(places)), axis)
  cases:
    - qnn.Concat([randn(2, 3), randn(2, 1), constant(randn(2, 2))], 1)

- form: slice_as_gather
  doc: A slice as a gather along each axis.
  cost: 1
  match: qnn.StridedSlice(x, ranges)
  replace: slice_by_gathering(x, ranges, sliced_axes(x, ranges)[-1])
  cases:
    - qnn.StridedSlice(randn(4, 9), [[1, 3, 1], [2, 9, 3]])

- form: transpose_as_gather
  doc: A transpose of up to a million elements as a gather of each.
  cost: 3
  match: qnn.Transpose(x, perm)
  when: numel(x) <= 1000000
  replace: transposed_by_gathering(x, perm)
  cases:
    - qnn.Transpose(randn(2, 3, 4), [2, 0, 1])

- form: gather_from_longer_table
  doc: A gather from a table with one more row, which is never read.
  match: qnn.Gather(table, indices, axis)
  when: is_constant(table)
  replace: qnn.Gather(qnn.Concat([table, part(table, axis, 0, 1)], axis), indices, axis)
  cases:
    - qnn.Gather(constant(randn(5, 4)), randint(5, [7]), 0)

- form: gather_in_pieces
  doc: A gather from a table whose rows are in pieces, which the library then leaves in main memory.
  cost: 1
  match: qnn.Gather(table, indices, 0)
  when: is_constant(table) && rank(table) == 2 && size(table, 1) > 32 && size(table, 1) % 32 == 0
  replace: gathered_in_pieces(table, indices)
  cases:
    - qnn.Gather(constant(randn(5, 64)), randint(5, [7]), 0)

- form: transpose_as_matrices
  doc: A move of the channels to the last axis as the transpose of a matrix.
  cost: 1
  match: qnn.Transpose(x, [0, 2, 3, 1])
  replace: qnn.Reshape(transposed_matrices(reshape(x, shape(x)[..2] + [-1])), shape(matched))
  cases:
    - qnn.Transpose(randn(2, 3, 4, 5), [0, 2, 3, 1])

- form: gather_on_transposed
  doc: A gather along the other end of a matrix.
  cost: 2
  match: qnn.Gather(data, indices, axis)
  when: rank(data) > 1
  replace: |
    let to = if axis == 0 { rank(data) - 1 } else { 0 };
    move_axis(qnn.Gather(move_axis(data, axis, to), indices, to), to, axis)
  cases:
    - qnn.Gather(randn(5, 4), randint(5, [7]), 0)

- fn: "transposed_by_gathering(x: Tensor, perm: [int]) -> Tensor"
  doc: A Transpose, as a gather of each element.
  body: |
    let places = qnn.Transpose(qnn.Reshape(vector(0..numel(x)), shape(x)), perm);
    qnn.Reshape(qnn.Gather(reshape(x, [-1]), reshape(places, [-1]), 0), shape(places))
