- form: depthwise_multiplier_as_copies
  doc: A depthwise convolution with several filters for each channel, on copies of the channels.
  cost: 1
  match: qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
  let:
    multiplier: size(filter, 3) / size(x, 3)
  when: multiplier > 1
  replace: |
    let copies = qnn.Gather(x, vector((0..size(filter, 3)).map(|at| at / multiplier)), 3);
    qnn.DepthWiseConv2d(copies, filter, bias, stride, pads, dilation)
  cases:
    - qnn.DepthWiseConv2d(randn(1, 6, 6, 4), constant(randn(3, 3, 1, 8)), None, [2, 2], [[1, 1], [1, 1]], [1, 1])

- form: depthwise_as_dense
  doc: A depthwise convolution as a dense one, whose filter is zero between channels.
  cost: 3
  match: qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
  replace: qnn.Conv2d(x, dense_filter(filter, size(x, 3)), bias, stride, pads, dilation)
  cases:
    - qnn.DepthWiseConv2d(randn(1, 6, 6, 4), constant(randn(3, 3, 1, 8)), None, [2, 2], [[1, 1], [1, 1]], [1, 1])

- form: grouped_convolution_in_parts
  doc: A convolution of a few groups as one for each, and a concatenation.
  cost: 1
  match: qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
  when: groups > 1 && groups <= 8
  replace: |
    let parts = (0..groups).map(|at| {
      let own_bias = bias.map(|given| group_part(given, at, groups));
      qnn.Conv2d(group_part(x, at, groups), group_part(filter, at, groups), own_bias, stride, pads, dilation)
    });
    qnn.Concat(parts, 3)
  cases:
    - qnn.Conv2d(randn(1, 5, 5, 4), constant(randn(3, 3, 2, 6)), constant(randn(6)), [1, 1], [[1, 1], [1, 1]], [1, 1], 2)

- form: grouped_convolution_as_dense
  doc: A grouped convolution as a dense one, whose filter is zero between groups.
  cost: 3
  match: qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
  when: groups > 1
  replace: qnn.Conv2d(x, dense_filter(filter, groups), bias, stride, pads, dilation)
  cases:
    - qnn.Conv2d(randn(1, 5, 5, 4), constant(randn(3, 3, 2, 6)), constant(randn(6)), [1, 1], [[1, 1], [1, 1]], [1, 1], 2)

- form: convolution_padded_before
  doc: A convolution with its padding as a node of its own.
  cost: 2
  match: qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
  when: "!padded_axes(pads).is_empty()"
  replace: qnn.Conv2d(qnn.Barrier(zero_padded(x, pads)), filter, bias, stride, repeat([0, 0], 2), dilation, groups)
  cases:
    - qnn.Conv2d(randn(1, 5, 5, 4), constant(randn(3, 3, 4, 6)), None, [1, 1], [[1, 1], [0, 2]], [1, 1])

- form: convolution_strided_after
  doc: A strided convolution as a dense one, of whose results some are kept.
  cost: 4
  match: qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
  when: stride != [1, 1]
  replace: every_nth(qnn.Conv2d(x, filter, bias, [1, 1], pads, dilation, groups), stride)
  cases:
    - qnn.Conv2d(randn(1, 7, 8, 4), constant(randn(3, 3, 4, 6)), None, [2, 3], [[1, 1], [1, 1]], [1, 1])

- form: convolution_by_taps
  doc: A convolution as a sum of 1×1 convolutions, one for each tap of its filter.
  cost: 4
  match: qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
  when: shape(filter)[..2] != [1, 1] || dilation != [1, 1]
  replace: |
    let padded = zero_padded(x, pads);
    let spans = window_spans(shape(filter)[..2], dilation);
    sum_of((0..size(filter, 0) * size(filter, 1)).map(|at| {
      let place = [at / size(filter, 1), at % size(filter, 1)];
      let (read, tap) = enumerate(place).fold((padded, filter), |(read, tap), (axis, index)| {
        let start = index * dilation[axis];
        let range = [start, start + size(padded, axis + 1) - spans[axis] + 1, stride[axis]];
        (slice_one_axis(read, axis + 1, range), slice_one_axis(tap, axis, [index, index + 1, 1]))
      });
      qnn.Conv2d(read, tap, if at == 0 { bias } else { None }, [1, 1], repeat([0, 0], 2), [1, 1], groups)
    }))
  cases:
    - qnn.Conv2d(randn(1, 6, 5, 4), constant(randn(2, 2, 4, 3)), constant(randn(3)), [2, 1], [[1, 0], [0, 1]], [2, 1])

- form: convolution_3d_by_planes
  doc: A 3-D convolution as a 2-D one, whose channels are those of all the planes that it reads.
  cost: 3
  match: qnn.Conv3d(x, filter, bias, stride, pads, [1, 1, 1])
  let:
    depth: size(filter, 0)
    planes: size(matched, 1)
  replace: |
    let padded = zero_padded(x, [pads[0], [0, 0], [0, 0]]);
    let reads = (0..depth).map(|at| {
      let read = slice_one_axis(padded, 1, [at, at + (planes - 1) * stride[0] + 1, stride[0]]);
      reshape(read, [-1] + shape(x)[2..])
    });
    let taps = reshape(move_axis(filter, 0, 2), shape(filter)[1..3] + [-1, size(filter, 4)]);
    qnn.Reshape(qnn.Conv2d(qnn.Concat(reads, 3), taps, bias, stride[1..], pads[1..], [1, 1]), shape(matched))
  cases:
    - qnn.Conv3d(randn(2, 5, 4, 4, 3), constant(randn(3, 2, 2, 3, 4)), constant(randn(4)), [2, 1, 1], [[1, 1], [0, 1], [0, 0]], [1, 1, 1])

- form: transposed_convolution_cut_after
  doc: A transposed convolution with no padding, whose edges are then cut off.
  cost: 1
  match: qnn.TransposeConv2d(x, filter, bias, stride, pads, extra, groups)
  when: "!padded_axes(pads).is_empty() && zip(pads, extra).all(|(pad, more)| more <= pad[1])"
  replace: |
    let whole = qnn.TransposeConv2d(x, filter, bias, stride, repeat([0, 0], 2), [0, 0], groups);
    let starts = [0, pads[0][0], pads[1][0], 0];
    qnn.StridedSlice(whole, zip(starts, shape(matched)).map(|(start, length)| [start, start + length, 1]))
  cases:
    - qnn.TransposeConv2d(randn(1, 4, 5, 3), constant(randn(3, 3, 3, 2)), constant(randn(2)), [2, 2], [[1, 1], [1, 1]], [1, 0])

- form: transposed_convolution_as_convolution
  doc: A transposed convolution as a plain one, on an input with zeros between its pixels.
  cost: 3
  match: qnn.TransposeConv2d(x, filter, bias, stride, pads, extra, groups)
  replace: |
    let by_group = reshape(filter, shape(filter)[..2] + [groups, -1, size(filter, 3)]);
    let taps = reshape(move_axis(by_group, 2, 3), shape(filter)[..2] + [size(x, 3) / groups, -1]);
    let flipped = (0..2).fold(taps, |own, axis| qnn.Gather(own, vector((0..size(own, axis)).reversed()), axis));
    let reach = zip(shape(filter)[..2], extra).map(|(length, more)| [length - 1, length - 1 + more]);
    let whole = qnn.Conv2d(dilated_filter(x, [1] + stride), flipped, bias, [1, 1], reach, [1, 1], groups);
    let cuts = zip([[0, 0]] + pads + [[0, 0]], shape(whole));
    qnn.StridedSlice(whole, cuts.map(|(cut, length)| [cut[0], length - cut[1], 1]))
  cases:
    - qnn.TransposeConv2d(randn(1, 4, 5, 4), constant(randn(3, 2, 4, 3)), constant(randn(6)), [2, 2], [[1, 1], [0, 0]], [1, 0], 2)

- form: convolution_on_blocks_by_rows
  doc: A strided convolution of an image as a plain one, with each square of pixels as channels.
  cost: 1
  match: qnn.Conv2d(qnn.Transpose(planes, [0, 2, 3, 1]), filter, bias, stride, pads, [1, 1])
  when: splits_into_blocks(planes, stride)
  replace: convolution_of_blocks(planes, filter, bias, stride[0], pads, by_planes = false)
  cases:
    - qnn.Conv2d(qnn.Transpose(randn(2, 3, 6, 9), [0, 2, 3, 1]), constant(randn(4, 3, 3, 5)), constant(randn(5)), [3, 3], [[1, 2], [0, 1]], [1, 1])

- form: convolution_on_blocks_by_planes
  doc: The same, with the pixels moved in another order.
  cost: 1
  match: qnn.Conv2d(qnn.Transpose(planes, [0, 2, 3, 1]), filter, bias, stride, pads, [1, 1])
  when: splits_into_blocks(planes, stride)
  replace: convolution_of_blocks(planes, filter, bias, stride[0], pads, by_planes = true)
  cases:
    - qnn.Conv2d(qnn.Transpose(randn(1, 3, 6, 8), [0, 2, 3, 1]), constant(randn(3, 5, 3, 5)), None, [2, 2], [[1, 0], [2, 2]], [1, 1])

- form: row_convolution_as_linear
  doc: A convolution of a single row as a linear layer on its windows. The matrix unit takes 8 rows at a time.
  cost: 1
  match: qnn.Conv2d(x, filter, bias, stride, pads, [1, 1])
  let:
    taps: size(filter, 1)
    step: stride[1]
    outputs: size(matched, 2)
  when: shape(x)[..2] == [1, 1] && pads[0] == [0, 0] && taps > 1 && taps <= 16 * step && outputs > taps && pads[1].all(|pad| pad < taps)
  replace: |
    // With a stride of pixels in each row of a matrix, a window is parts of rows that follow each other.
    let (channels, front) = (size(x, 3), -pads[1][0] % step);
    let rows = reshape(qnn.Pad(as_rows(x), [[0, -size(x, 2) % step], [0, 0]]), [-1, step * channels]);
    let pieces = (0..(taps + front + step - 1) / step).map(|at| {
      let first = at - (pads[1][0] + front) / step;
      let inside = part(rows, 0, max(first, 0), min(first + outputs, size(rows, 0)));
      let read = part(inside, 1, max(front - at * step, 0) * channels, min(taps + front - at * step, step) * channels);
      qnn.Pad(read, [[max(-first, 0), max(first + outputs - size(rows, 0), 0)], [0, 0]])
    });
    qnn.Reshape(qnn.FullyConnected(qnn.Concat(pieces, 1), transposed_matrices(as_rows(filter)), bias), shape(matched))
  cases:
    - qnn.Conv2d(randn(1, 1, 12, 4), constant(randn(1, 3, 4, 5)), constant(randn(5)), [1, 1], [[0, 0], [1, 1]], [1, 1])
    - qnn.Conv2d(randn(1, 1, 23, 4), constant(randn(1, 5, 4, 3)), None, [1, 3], [[0, 0], [2, 4]], [1, 1])

- fn: "group_part(x: Tensor, group: int, groups: int) -> Tensor"
  doc: One of so many equal parts of the last axis.
  body: let width = size(x, -1) / groups; part(x, rank(x) - 1, group * width, (group + 1) * width)

- fn: "dense_filter(filter: Tensor, groups: int) -> Tensor"
  doc: The filter of a grouped convolution, with zeros for the channels of the other groups.
  body: |
    let (inputs, outputs) = (size(filter, 2), size(filter, 3) / groups);
    let of_input = reshape(vector((0..inputs * groups).map(|at| at / inputs)), [-1, 1]);
    let of_output = vector((0..size(filter, 3)).map(|at| at / outputs));
    choose(of_input == of_output, qnn.Tile(filter, [1, 1, groups, 1]), 0.0)

- fn: "every_nth(x: Tensor, stride: [int]) -> Tensor"
  doc: A channels-last tensor with a stride on each inner axis.
  body: qnn.StridedSlice(x, zip(shape(x), [1] + stride + [1]).map(|(length, step)| [0, length, step]))
