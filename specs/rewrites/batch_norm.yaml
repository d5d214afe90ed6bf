# Inference batch norm is lowered to a per-channel scale and shift, and these fold both into the
# layer before. They serve a layer scale or a separate bias as well.

- rewrite: scale_into_layer
  match: |
    let layer = qnn.FullyConnected(x, weights, bias)
      | qnn.Conv2d(x, weights, bias, ..)
      | qnn.DepthWiseConv2d(x, weights, bias, ..)
      | qnn.TransposeConv2d(x, weights, bias, group = 1, ..)
      | qnn.Conv3d(x, weights, bias, ..);
    qnn.ElementWiseMultiply(layer, scale)
  let:
    factors: per_channel(scale, layer)
    # A filter has its output channels last, and the weights of a linear layer have them first.
    spread: if computed_by(layer, qnn.FullyConnected) { along_axis(factors, 0, weights) } else { factors }
  when: can_absorb(layer, scale, [weights, bias])
  replace: layer(x, weights * spread, bias_times(bias, factors), ..)
  cases:
    - |
      let layer = aten.linear(randn(3, 6), constant(randn(4, 6)), constant(randn(4)));
      let mean = constant(randn(4));
      aten.batch_norm(layer, constant(randn(4)), constant(randn(4)), mean, constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.linear(randn(3, 6), constant(randn(4, 6))), 0.5)
    - |
      let layer = aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3)), constant(randn(4)));
      let mean = constant(randn(4));
      aten.batch_norm(layer, constant(randn(4)), constant(randn(4)), mean, constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3))), 0.5)
    - |
      let layer = aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), constant(randn(4)), groups = 4);
      let mean = constant(randn(4));
      aten.batch_norm(layer, constant(randn(4)), constant(randn(4)), mean, constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), groups = 4), 0.5)
    - |
      let layer = aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), constant(randn(4)), stride = [2, 2]);
      let mean = constant(randn(4));
      aten.batch_norm(layer, constant(randn(4)), constant(randn(4)), mean, constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), stride = [2, 2]), 0.5)
    - |
      let layer = aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2)), constant(randn(4)));
      let mean = constant(randn(4));
      aten.batch_norm(layer, constant(randn(4)), constant(randn(4)), mean, constant(rand(4) + 0.5), false, 0.1, 1e-5, false)
    - aten.mul.Tensor(aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2))), 0.5)

- rewrite: shift_into_layer
  match: |
    let layer = qnn.FullyConnected(x, weights, bias)
      | qnn.Conv2d(x, weights, bias, ..)
      | qnn.DepthWiseConv2d(x, weights, bias, ..)
      | qnn.TransposeConv2d(x, weights, bias, group = 1, ..)
      | qnn.Conv3d(x, weights, bias, ..);
    qnn.ElementWiseAdd(layer, shift)
  when: can_absorb(layer, shift, [weights, bias])
  replace: layer(x, weights, bias_plus(bias, per_channel(shift, layer)), ..)
  cases:
    - aten.add.Tensor(constant(randn(4)), aten.linear(randn(3, 6), constant(randn(4, 6))))
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv2d(randn(1, 3, 6, 6), constant(randn(4, 3, 3, 3))))
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv2d(randn(1, 4, 6, 6), constant(randn(4, 1, 3, 3)), groups = 4))
    - aten.add.Tensor(constant(randn(4, 1, 1)), aten.conv_transpose2d.input(randn(1, 3, 4, 4), constant(randn(3, 4, 2, 2)), stride = [2, 2]))
    - aten.add.Tensor(constant(randn(4, 1, 1, 1)), aten.conv3d(randn(1, 3, 4, 4, 4), constant(randn(4, 3, 2, 2, 2))))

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

- fn: "is_reshaped_layer(layer: Tensor, reshaped: Tensor, values: Tensor) -> bool"
  doc: Whether a per-channel op on a reshaped layer could go before the reshape, and into the layer.
  released: true
  body: |
    [qnn.FullyConnected, qnn.Conv2d, qnn.DepthWiseConv2d, qnn.TransposeConv2d].any(|op| computed_by(layer, op))
      && !is_shared(layer) && !is_shared(reshaped) && is_per_channel(values, reshaped)
      && (numel(values) == 1 || size(layer, -1) == size(reshaped, -1))
