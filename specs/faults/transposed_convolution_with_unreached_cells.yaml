fault: transposed_convolution_with_unreached_cells
doc: It leaves the bias out of those cells of the output padding that no tap reaches.
match: qnn.TransposeConv2d(x, filter, bias, stride, pads, extra, groups)
when: zip(extra, pads).any(|(cells, pad)| cells > pad[1])
workaround: |
  let longer = qnn.Pad(filter, extra.map(|cells| [0, cells]) + [[0, 0], [0, 0]], 0);
  qnn.TransposeConv2d(x, longer, bias, stride, pads, [0, 0], groups)
reproducers:
  - |
    qnn.TransposeConv2d(randn(1, 4, 5, 3), constant(randn(2, 2, 3, 4)), constant(randn(4) + 2), [2, 2], [[0, 0], [0, 0]], [1, 1])
