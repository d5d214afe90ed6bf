fault: dilated_depthwise_multiplier
doc: It gets a dilated depthwise convolution wrong that has several filters for each channel.
match: qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
when: dilation != [1, 1] && size(filter, 3) != size(x, 3)
workaround: qnn.Conv2d(x, filter, bias, stride, pads, dilation, size(x, 3))
reproducers:
  - |
    qnn.DepthWiseConv2d(randn(2, 6, 4, 8), constant(randn(2, 2, 1, 16)), None, [1, 1], [[0, 0], [1, 1]], [2, 2])
  - |
    qnn.DepthWiseConv2d(randn(1, 9, 7, 8), constant(randn(3, 3, 1, 24)), None, [1, 1], [[1, 1], [1, 1]], [3, 3])
