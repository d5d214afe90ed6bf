fault: transposed_convolution_3d_with_unequal_axes
doc: >-
  Where the axes of a 3-D transposed convolution differ, it gets the padding wrong and cannot
  compile the strides.
match: qnn.TransposeConv3d(x, filter, bias, stride, pads, extra)
when: "[flatten(pads), stride, extra].any(|each| len(unique(each)) > 1)"
workaround: |
  let flipped = (0..3).fold(filter, |taps, axis| qnn.Gather(taps, vector((0..size(taps, axis)).reversed()), axis));
  let reach = zip(shape(filter)[..3], extra).map(|(taps, more)| [taps - 1, taps - 1 + more]);
  let whole = qnn.Conv3d(dilated_filter(x, [1] + stride), flipped, bias, [1, 1, 1], reach, [1, 1, 1]);
  trimmed(whole, [[0, 0]] + pads + [[0, 0]])
reproducers:
  - |
    qnn.TransposeConv3d(randn(2, 3, 4, 5, 6), constant(randn(2, 3, 3, 6, 5)), None, [2, 2, 2], [[0, 0], [1, 1], [1, 1]], [0, 1, 1])
  - |
    qnn.TransposeConv3d(randn(2, 3, 4, 5, 6), constant(randn(2, 3, 3, 6, 5)), None, [2, 1, 3], [[0, 0], [0, 0], [0, 0]], [1, 0, 2])
