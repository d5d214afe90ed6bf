# `input` is [N, H, W, C], `filter` is [H, W, C / group, outputs], and `pad_amount` is [[top,
# bottom], [left, right]].
op: Conv2d
inputs:
  input: { rank: 4 }
  filter: { rank: 4, like: input }
  bias: { rank: 1, like: input, optional: true }
params:
  stride: { type: "u32[]" }
  pad_amount: { type: "u32[][]" }
  dilation: { type: "u32[]" }
  group: { type: u32, default: 1 }
outputs:
  output:
    shape: |
      let spans = window_spans(shape(filter)[..2], dilation);
      shape_of_windows(input, spans, stride, pad_amount, size(filter, -1))
requires:
  - rank(input) == 4 && rank(filter) == 4
  - are_sizes(shape(filter)[..2], 2, 1) && are_sizes(dilation, 2, 1)
  - windows_fit(input, window_spans(shape(filter)[..2], dilation), stride, pad_amount)
  - group > 0 && size(input, -1) % group == 0 && size(filter, -1) % group == 0
  - size(filter, -2) == size(input, -1) / group
  - is_bias_for(bias, size(filter, -1))
fallback:
  - when: precision != fp16 && is_computed(bias)
    decompose: |
      plus_bias(qnn.Conv2d(input, filter, None, stride, pad_amount, dilation, group), bias)
  # With a dilation, the HTP keeps only 8 bits of a 16-bit filter. So each tap is applied alone.
  - when: precision == w16a16 && dilation != [1, 1]
    decompose: |
      let padded = zero_padded(input, pad_amount);
      let spans = window_spans(shape(filter)[..2], dilation);
      let terms = (0..size(filter, 0) * size(filter, 1)).map(|at| {
        let place = [at / size(filter, 1), at % size(filter, 1)];
        let (read, tap) = enumerate(place).fold((padded, filter), |(read, tap), (axis, index)| {
          let start = index * dilation[axis];
          let end = start + size(padded, axis + 1) - spans[axis] + 1;
          let range = [start, end, stride[axis]];
          (slice_one_axis(read, axis + 1, range), slice_one_axis(tap, axis, [index, index + 1, 1]))
        });
        let offset = if at == 0 { bias } else { None };
        qnn.Conv2d(read, tap, offset, [1, 1], [[0, 0], [0, 0]], [1, 1], group)
      });
      terms[1..].fold(terms[0], |total, term| qnn.ElementWiseAdd(total, term))
quant:
  filter: weight(channel_axis = 3)
  bias: bias(input, filter)
support:
  - { input: float }
  - { input: q8, filter: [q4, q8], bias: q32 }
  - { input: q16, filter: [q4, q8], bias: q32 }
  - input: q16
    filter: q16
    bias: q32
    arch: ">=V73"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
