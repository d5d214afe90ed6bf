# `input` is [N, H, W, C] and `filter` is [H, W, C, outputs / group], not flipped. `pad_amount` is
# cut from the result, and `output_padding` added at its end. `dilated_filter` gives a dilation.
op: TransposeConv2d
inputs:
  input: { rank: 4 }
  filter: { rank: 4, like: input }
  bias: { rank: 1, like: input, optional: true }
params:
  stride: { type: "u32[]" }
  pad_amount: { type: "u32[][]" }
  output_padding: { type: "u32[]" }
  group: { type: u32, default: 1 }
outputs:
  output:
    shape: |
      let sizes = spread_sizes(input, filter, stride, pad_amount, output_padding);
      [size(input, 0)] + sizes + [size(filter, -1) * group]
requires:
  - rank(input) == 4 && rank(filter) == 4 && size(filter, -2) == size(input, -1)
  - are_sizes(shape(filter)[..2], 2, 1) && are_sizes(shape(input)[1..-1], 2, 1)
  - are_sizes(stride, 2, 1) && is_table(pad_amount, 2, 2) && are_sizes(output_padding, 2, 0)
  - are_sizes([group], 1, 1) && size(input, -1) % group == 0
  - is_bias_for(bias, size(filter, -1) * group)
fallback:
  # Groups would have to share their scales, so each gets a block of a filter for all channels.
  - when: quantized && group > 1
    decompose: |
      let of_input = vector((0..size(filter, 2)).map(|at| at / (size(filter, 2) / group)));
      let of_output = vector((0..size(filter, 3) * group).map(|at| at / size(filter, 3)));
      let is_joined = qnn.ElementWiseEqual(qnn.Reshape(of_input, [size(filter, 2), 1]), of_output);
      let tiled = qnn.Tile(filter, [1, 1, 1, group]);
      let blocks = qnn.ElementWiseSelect(is_joined, tiled, number_as(filter, 0));
      qnn.TransposeConv2d(input, blocks, bias, stride, pad_amount, output_padding, 1)
  - when: quantized && is_computed(bias)
    decompose: |
      plus_bias(qnn.TransposeConv2d(input, filter, None, stride, pad_amount, output_padding, group), bias)
work: product(shape(filter)[..-1]) / product(stride)
quant:
  filter: weight(channel_axis = 3)
  bias: bias(input, filter)
support:
  - { input: float }
  - { input: [q8, q16], filter: q8, bias: q32 }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-1, 1, [3, 3, 8, 5])), constant(uniform(-1, 1, [5])), stride = [2, 2], pad_amount = [[1, 1], [1, 1]], output_padding = [1, 1]
  - uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-1, 1, [2, 3, 8, 6])), constant(uniform(-1, 1, [6])), stride = [2, 1], pad_amount = [[0, 0], [1, 1]], output_padding = [0, 0]
cases:
  - precision: [fp16, w8a8, w8a16]
    args: uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-4, 4, [2, 3, 8, 3])), constant(uniform(-4, 4, [6])), stride = [2, 1], pad_amount = [[0, 0], [1, 1]], output_padding = [0, 0], group = 2
  - precision: [w8a8, w8a16]
    args: uniform(-4, 4, [2, 6, 4, 3]), constant(uniform(-4, 4, [2, 2, 3, 3])), uniform(-4, 4, [3]), stride = [1, 1], pad_amount = [[0, 0], [0, 0]], output_padding = [0, 0]
