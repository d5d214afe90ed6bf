fault: depthwise_upsampling_with_both_paddings
doc: It gets a depthwise transposed convolution wrong that has padding and output padding on one axis.
occurs:
  - { precision: fp16 }
match: qnn.TransposeConv2d(x, filter, bias, stride, pads, extra, groups)
let:
  shared: zip(pads, extra).map(|(pad, more)| min(pad[1], more))
when: groups == size(x, 3) && size(filter, 3) == 1 && shared != [0, 0]
# One takes cells off the far edge and the other adds them, so they cancel.
workaround: |
  let own_pads = zip(pads, shared).map(|(pad, both)| [pad[0], pad[1] - both]);
  qnn.TransposeConv2d(x, filter, bias, stride, own_pads, zip(extra, shared).map(|(more, both)| more - both), groups)
reproducers:
  - |
    qnn.TransposeConv2d(randn(1, 6, 8, 8), constant(randn(3, 3, 8, 1)), None, [2, 2], [[1, 1], [1, 1]], [1, 1], 8)
