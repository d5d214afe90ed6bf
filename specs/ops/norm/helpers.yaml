- fn: "norm_gain(weight: Tensor?, length: int, of: Tensor) -> Tensor"
  doc: A norm's weight as a vector, or ones, since the HTP needs one.
  body: norm_vector(weight.unwrap_or(full([length], 1, dtype(of))), of)

- fn: "norm_vector(values: Tensor, of: Tensor) -> Tensor"
  doc: A norm's weight or bias as a vector in the dtype of its input.
  body: cast(qnn.Reshape(values, [numel(values)]), dtype(of))

- fn: "normalized_axes(x: Tensor, normalized_shape: [int]) -> [int]"
  doc: The last axes, which a layer norm or an RMS norm covers.
  body: (rank(x) - len(normalized_shape))..rank(x)

- fn: "merge_normalized(x: Tensor, normalized_shape: [int]) -> Tensor"
  doc: It with those axes as one, since the HTP normalizes only the last.
  body: qnn.Reshape(x, shape(x)[..-len(normalized_shape)] + [product(normalized_shape)])

- fn: "rms_epsilon(x: Tensor, eps: float?) -> float"
  doc: The `eps` of an RMS norm, which defaults to that of the dtype it is computed in.
  body: eps.unwrap_or(pow(2.0, if dtype(x) == f64 { -52.0 } else { -23.0 }))

- fn: "inverse_rms(x: Tensor, axes: [int], eps: float) -> Tensor"
  doc: "`rsqrt(mean(x * x) + eps)` over axes, which are kept."
  # Relative to the largest element, no square leaves the range of fp16.
  body: |
    if count(x, axes) == 0 {
      unavailable(shape_with_ones(x, axes), dtype(x), "no elements have no statistics")
    } else {
      let root = sqrt(max(eps, -eps));
      let peak = qnn.ReluMinMax(qnn.ReduceMax(qnn.ElementWiseAbs(x), axes), max(root, 1e-4), inf);
      let (relative, noise) = (x / peak, root / peak);
      let mean = qnn.ReduceMean(relative * relative, axes);
      qnn.ElementWiseRsqrt(if eps < 0 { mean - noise * noise } else { mean + noise * noise }) / peak
    }

- fn: "norm_statistics(x: Tensor, axes: [int], eps: float, sizes: [int]) -> (Tensor, Tensor)"
  doc: The mean and the inverse standard deviation over axes, in this shape.
  body: |
    let mean = if count(x, axes) == 0 { full(shape_with_ones(x, axes), 0, dtype(x)) } else { qnn.ReduceMean(x, axes) };
    (qnn.Reshape(mean, sizes), qnn.Reshape(inverse_rms(x - mean, axes, eps), sizes))

- fn: "normalize_groups(x: Tensor, weight: Tensor?, bias: Tensor?, eps: float, groups: int) -> Tensor"
  doc: A group norm of a tensor whose channels are last.
  body: |
    let (gain, offset) = (norm_gain(weight, size(x, -1), x), bias.map(|given| norm_vector(given, x)));
    if numel(x) == 0 { x } else { qnn.GroupNorm(x, gain, offset, eps, groups) }
