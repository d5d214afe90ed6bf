fault: strided_depthwise_multiplier
doc: With several filters for each channel, it gets a depthwise convolution wrong at most strides.
match: qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
when: size(filter, 3) != size(x, 3) && ![[1, 1], [2, 2]].contains(stride)
workaround: qnn.Conv2d(x, filter, bias, stride, pads, dilation, size(x, 3))
reproducers:
  - |
    qnn.DepthWiseConv2d(randn(1, 14, 14, 8), constant(randn(2, 2, 1, 24)), None, [3, 3], [[1, 1], [1, 1]], [1, 1])
  - |
    qnn.DepthWiseConv2d(randn(1, 7, 14, 4), constant(randn(1, 1, 1, 8)), None, [1, 2], [[0, 0], [0, 0]], [1, 1])
