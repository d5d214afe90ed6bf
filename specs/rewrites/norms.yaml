# Node by node, the squares of a norm overflow fp16 in real models. The HTP's own norms do not.

- rewrite: rms_norm_by_rsqrt
  match: |
    let power = qnn.ReduceMean(qnn.ElementWiseMultiply(x, x), axes);
    qnn.ElementWiseMultiply(x, qnn.ElementWiseRsqrt(qnn.ElementWiseAdd(power, epsilon)))
  when: normalizes_one_axis(x, axes, epsilon, matched)
  replace: unit_rms_norm(x, axes[0], epsilon)
  cases:
    - |
      let x = randn(2, 3, 16) * 900;
      aten.mul.Tensor(x, aten.rsqrt(aten.add.Tensor(aten.mean.dim(aten.pow.Tensor_Scalar(x, 2), [-1], true), 1e-6)))
    - |
      let x = randn(2, 8, 3);
      aten.mul.Tensor(aten.rsqrt(aten.add.Tensor(aten.mean.dim(aten.mul.Tensor(x, x), [1], true), 0.25)), x)

- rewrite: rms_norm_by_sqrt
  match: |
    let power = qnn.ReduceMean(qnn.ElementWiseMultiply(x, x), axes);
    qnn.ElementWiseDivide(x, qnn.ElementWiseSquareRoot(qnn.ElementWiseAdd(power, epsilon)))
  when: normalizes_one_axis(x, axes, epsilon, matched)
  replace: unit_rms_norm(x, axes[0], epsilon)
  cases:
    - |
      let x = randn(4, 16) * 900;
      aten.div.Tensor(x, aten.sqrt(aten.add.Tensor(aten.mean.dim(aten.pow.Tensor_Scalar(x, 2), [-1], true), 1e-6)))

- rewrite: layer_norm
  doc: A spelled-out layer norm is an RMS norm of centred values.
  match: qnn.RmsNorm(qnn.ElementWiseSubtract(x, qnn.ReduceMean(x, axes)), gamma, epsilon, axes)
  replace: qnn.LayerNorm(x, gamma, None, epsilon, axes)
  cases:
    - |
      let x = randn(2, 3, 16) * 900 + 300;
      let centered = aten.sub.Tensor(x, aten.mean.dim(x, [-1], true));
      let variance = aten.mean.dim(aten.pow.Tensor_Scalar(centered, 2), [-1], true);
      aten.div.Tensor(centered, aten.sqrt(aten.add.Tensor(variance, 1e-5)))

- rewrite: scale_into_rms_norm
  match: |
    let norm = qnn.RmsNorm(x, gamma, epsilon, axes);
    qnn.ElementWiseMultiply(norm, scale)
  when: can_absorb(norm, scale, [gamma])
  replace: qnn.RmsNorm(x, gamma * per_channel(scale, norm), epsilon, axes)
  cases:
    - aten.mul.Tensor(constant(randn(16)), aten.rms_norm(randn(2, 3, 16), [16], eps = 1e-6))

- rewrite: scale_into_layer_norm
  match: |
    let norm = qnn.LayerNorm(x, gamma, beta, epsilon, axes);
    qnn.ElementWiseMultiply(norm, scale)
  let:
    factors: per_channel(scale, norm)
  when: can_absorb(norm, scale, [gamma, beta])
  replace: qnn.LayerNorm(x, gamma * factors, bias_times(beta, factors), epsilon, axes)
  cases:
    - aten.mul.Tensor(aten.layer_norm(randn(3, 16), [16], constant(randn(16)), constant(randn(16))), constant(randn(16)))

- rewrite: shift_into_layer_norm
  match: |
    let norm = qnn.LayerNorm(x, gamma, beta, epsilon, axes);
    qnn.ElementWiseAdd(norm, shift)
  when: can_absorb(norm, shift, [gamma, beta])
  replace: qnn.LayerNorm(x, gamma, bias_plus(beta, per_channel(shift, norm)), epsilon, axes)
  cases:
    - aten.add.Tensor(aten.layer_norm(randn(3, 16), [16]), constant(randn(16)))

- fn: "normalizes_one_axis(x: Tensor, axes: [int], epsilon: Tensor, result: Tensor) -> bool"
  doc: Whether a spelled-out norm is one that RmsNorm computes.
  released: true
  body: sdk >= 2.25 && len(axes) == 1 && is_literal(epsilon) && shape(result) == shape(x)

- fn: "unit_rms_norm(x: Tensor, axis: int, epsilon: Tensor) -> Tensor"
  doc: RmsNorm with no weight, along any axis.
  released: true
  body: |
    let ones = full([size(x, axis)], 1, dtype(x));
    qnn.RmsNorm(move_axis(x, axis, -1), ones, float(item(epsilon)), [rank(x) - 1]).move_axis(-1, axis)
