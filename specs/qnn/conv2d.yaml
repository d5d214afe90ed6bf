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
work: product(shape(filter)[..-1])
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
