- fn: "is_literal(x: Tensor) -> bool"
  doc: Whether it is one constant float.
  body: is_constant(x) && numel(x) == 1 && is_float(dtype(x))

- fn: "is_about(x: Tensor, value: float) -> bool"
  doc: Whether it is this number, to the five digits that models spell constants with.
  body: is_literal(x) && abs(float(item(x)) - value) <= abs(value) * 1e-5

- fn: "is_per_channel(values: Tensor, of: Tensor) -> bool"
  doc: Whether it is a constant that varies only along the last axis of another tensor.
  body: |
    is_constant(values) && is_float(dtype(values)) && rank(values) <= rank(of)
      && numel(values) == size(values, -1) && [1, size(of, -1)].contains(numel(values))

- fn: "per_channel(values: Tensor, of: Tensor) -> Tensor"
  doc: Such a constant as a vector with a value for each channel.
  body: expand(reshape(values, [-1]), [size(of, -1)])

- fn: "can_absorb(layer: Tensor, values: Tensor, weights: [Tensor?]) -> bool"
  doc: Whether a layer's constant weights can take over a per-channel op on its output.
  body: |
    !is_shared(layer) && is_per_channel(values, layer)
      && weights.all(|weight| weight.map(|given| is_constant(given)).unwrap_or(true))

- fn: "bias_times(bias: Tensor?, scale: Tensor) -> Tensor?"
  doc: A layer's bias once its output is scaled.
  body: bias.map(|given| given * scale)

- fn: "bias_plus(bias: Tensor?, shift: Tensor) -> Tensor"
  doc: A layer's bias once its output is shifted.
  body: bias.map(|given| given + shift).unwrap_or(shift)

- fn: "is_reshaped_layer(layer: Tensor, reshaped: Tensor, values: Tensor) -> bool"
  doc: Whether a per-channel op on a reshaped layer could go before the reshape, and into the layer.
  body: |
    ["FullyConnected", "Conv2d", "DepthWiseConv2d", "TransposeConv2d"].any(|op| computed_by(layer, op))
      && !is_shared(layer) && !is_shared(reshaped) && is_per_channel(values, reshaped)
      && (numel(values) == 1 || size(layer, -1) == size(reshaped, -1))

- fn: "normalizes_one_axis(x: Tensor, axes: [int], epsilon: Tensor, result: Tensor) -> bool"
  doc: Whether a spelled-out norm is one that RmsNorm computes.
  body: sdk >= 2.25 && len(axes) == 1 && is_literal(epsilon) && shape(result) == shape(x)

- fn: "unit_rms_norm(x: Tensor, axis: int, epsilon: Tensor) -> Tensor"
  doc: RmsNorm with no weight, along any axis.
  body: |
    let ones = full([size(x, axis)], 1, dtype(x));
    qnn.RmsNorm(move_axis(x, axis, -1), ones, float(item(epsilon)), [rank(x) - 1]).move_axis(-1, axis)

- fn: "has_gelu_constants(half: Tensor, one: Tensor, x: Tensor, result: Tensor) -> bool"
  doc: Whether the outer part of a spelled-out GELU is `0.5 * x * (1 + …)`.
  body: is_about(half, 0.5) && is_about(one, 1) && shape(x) == shape(result)

- fn: "overflows_fp16(fill: Tensor) -> bool"
  doc: Whether it is one number below the lowest of fp16, as `-inf` and `finfo.min` are.
  body: is_literal(fill) && item(fill) < -65504

- fn: "softmax_without(is_hidden: Tensor, scores: Tensor) -> Tensor"
  doc: Softmax in which hidden scores get no weight. A row that is all hidden is uniform.
  body: qnn.Softmax(choose(is_hidden, -65504.0, scores))

- fn: "shifted(x: Tensor, shift: Tensor) -> Tensor"
  doc: The sum, with no node for a constant that is all zeros.
  body: if is_constant(shift) && floats(shift).all(|value| value == 0) { x } else { x + shift }

- fn: "only_broadcasts(x: Tensor, multiples: [int]) -> bool"
  doc: Whether a Tile repeats only axes of size 1, as `expand` does.
  body: zip(shape(x), multiples).all(|(length, times)| times == 1 || (length == 1 && times > 0))
