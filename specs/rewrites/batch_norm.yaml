# Inference batch norm is lowered to a per-channel scale and shift, and these fold both into the
# layer before. They serve a layer scale or a separate bias as well.

- rewrite: scale_into_conv
  match: |
    let layer = qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
  when: can_absorb(layer, scale, [filter, bias])
  replace: qnn.Conv2d(x, filter * factors, bias_times(bias, factors), stride, pads, dilation, groups)
  cases:
    - aten.batch_norm(aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3)), constant(randn(4))), constant(randn(4)), constant(randn(4)), constant(randn(4)), constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3))), 0.5)

- rewrite: shift_into_conv
  match: |
    let layer = qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [filter, bias])
  replace: qnn.Conv2d(x, filter, bias_plus(bias, per_channel(shift, layer)), stride, pads, dilation, groups)
  cases:
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3))))

- rewrite: scale_into_depthwise_conv
  match: |
    let layer = qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
  when: can_absorb(layer, scale, [filter, bias])
  replace: qnn.DepthWiseConv2d(x, filter * factors, bias_times(bias, factors), stride, pads, dilation)
  cases:
    - aten.batch_norm(aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), constant(randn(4)), groups = 4), constant(randn(4)), constant(randn(4)), constant(randn(4)), constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), groups = 4), 0.5)

- rewrite: shift_into_depthwise_conv
  match: |
    let layer = qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [filter, bias])
  replace: qnn.DepthWiseConv2d(x, filter, bias_plus(bias, per_channel(shift, layer)), stride, pads, dilation)
  cases:
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), groups = 4))

- rewrite: scale_into_transposed_conv
  match: |
    let layer = qnn.TransposeConv2d(x, filter, bias, stride, pads, extra);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
  when: can_absorb(layer, scale, [filter, bias])
  replace: qnn.TransposeConv2d(x, filter * factors, bias_times(bias, factors), stride, pads, extra)
  cases:
    - aten.batch_norm(aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), constant(randn(4)), stride = [2, 2]), constant(randn(4)), constant(randn(4)), constant(randn(4)), constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), stride = [2, 2]), 0.5)

- rewrite: shift_into_transposed_conv
  match: |
    let layer = qnn.TransposeConv2d(x, filter, bias, stride, pads, extra);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [filter, bias])
  replace: qnn.TransposeConv2d(x, filter, bias_plus(bias, per_channel(shift, layer)), stride, pads, extra)
  cases:
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), stride = [2, 2]))

- rewrite: scale_into_conv3d
  match: |
    let layer = qnn.Conv3d(x, filter, bias, stride, pads, dilation, groups);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
  when: can_absorb(layer, scale, [filter, bias])
  replace: qnn.Conv3d(x, filter * factors, bias_times(bias, factors), stride, pads, dilation, groups)
  cases:
    - aten.batch_norm(aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2)), constant(randn(4))), constant(randn(4)), constant(randn(4)), constant(randn(4)), constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2))), 0.5)

- rewrite: shift_into_conv3d
  match: |
    let layer = qnn.Conv3d(x, filter, bias, stride, pads, dilation, groups);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [filter, bias])
  replace: qnn.Conv3d(x, filter, bias_plus(bias, per_channel(shift, layer)), stride, pads, dilation, groups)
  cases:
    - aten.add.Tensor(constant(randn(4, 1, 1, 1)), aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2))))

- rewrite: scale_into_linear
  match: |
    let layer = qnn.FullyConnected(x, weights, bias);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
  when: can_absorb(layer, scale, [weights, bias])
  replace: qnn.FullyConnected(x, weights * along_axis(factors, 0, weights), bias_times(bias, factors))
  cases:
    - aten.batch_norm(aten.linear(randn(3, 6), constant(randn(4, 6)), constant(randn(4))), constant(randn(4)), constant(randn(4)), constant(randn(4)), constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.linear(randn(3, 6), constant(randn(4, 6))), 0.5)

- rewrite: shift_into_linear
  match: |
    let layer = qnn.FullyConnected(x, weights, bias);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [weights, bias])
  replace: qnn.FullyConnected(x, weights, bias_plus(bias, per_channel(shift, layer)))
  cases:
    - aten.add.Tensor(constant(randn(4)), aten.linear(randn(3, 6), constant(randn(4, 6))))

- rewrite: scale_before_reshape
  doc: Linear layers and 1-D convolutions end in a reshape, which would hide them from the rest.
  match: |
    let reshaped = qnn.Reshape(layer, sizes);
    qnn.ElementWiseMultiply(reshaped, scale)
  when: is_reshaped_layer(layer, reshaped, scale)
  replace: qnn.Reshape(layer * reshape(scale, [-1]), sizes)
  cases:
    - aten.mul.Tensor(aten.linear(randn(2, 3, 6), constant(randn(4, 6)), constant(randn(4))), constant(randn(4)))

- rewrite: shift_before_reshape
  doc: Linear layers and 1-D convolutions end in a reshape, which would hide them from the rest.
  match: |
    let reshaped = qnn.Reshape(layer, sizes);
    qnn.ElementWiseAdd(reshaped, shift)
  when: is_reshaped_layer(layer, reshaped, shift)
  replace: qnn.Reshape(layer + reshape(shift, [-1]), sizes)
  cases:
    - aten.add.Tensor(aten.linear(randn(2, 3, 6), constant(randn(4, 6)), constant(randn(4))), constant(randn(4)))
