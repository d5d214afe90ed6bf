# Forms that took fewer cycles on every shape that was tried. `--tune` tries them on other shapes.

- rewrite: first_convolution_on_blocks
  doc: |
    The matrix unit takes 32 channels at a time, and an image fills 3. With 8 bits the library has a fast
    path of its own for wider images.
  late: true
  match: qnn.Conv2d(qnn.Transpose(planes, [0, 2, 3, 1]), filter, bias, [2, 2], pads, [1, 1])
  let:
    width: size(planes, 3)
    wins: if activation_bits == 8 { width >= 128 && width < 256 && size(planes, 0) == 1 } else { width >= 64 }
  when: wins && splits_into_blocks(planes, [2, 2]) && is_constant(filter) && shape(filter)[..2].all(|taps| taps >= 3)
  replace: convolution_of_blocks(planes, filter, bias, 2, pads, by_planes = activation_bits == 8)
  cases:
    - aten.conv2d(randn(1, 3, 4, 128), constant(randn(2, 3, 3, 3)), constant(randn(2)), [2, 2], [1, 1])
    - aten.conv2d(randn(1, 2, 8, 128), constant(randn(2, 2, 7, 4)), None, [2, 2], [3, 0])

- rewrite: large_table_in_pieces
  doc: The library would copy the whole table into the VTCM, a part at a time, for each call.
  late: true
  match: qnn.Gather(table, indices, 0)
  when: "!quantized && is_constant(table) && is_float(dtype(table)) && rank(table) == 2 && size(table, 1) % 32 == 0 && numel(table) > 4000000 && numel(indices) > 0"
  replace: gathered_in_pieces(table, indices)
  cases:
    - aten.embedding(aten.repeat(constant(randn(63, 64)), [1000, 1]), randint(63000, [5]))

- rewrite: long_rows_dequantized_in_pieces
  doc: A long row, such as a language model's logits, takes 3 to 7 times the cycles of short ones.
  late: true
  match: qnn.Dequantize(codes)
  when: rank(codes) < 4 && size(codes, -1) >= 8192 && numel(codes) > 0 && numel(codes) % 32 == 0
  replace: qnn.Reshape(qnn.Dequantize(reshape(codes, [1, 1, -1, 32])), shape(codes))
  cases:
    - aten.relu(randn(1, 8192))
