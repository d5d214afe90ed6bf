- form: rms_norm_of_doubled_rows
  doc: An RMS norm of rows that are repeated, which have the same mean square.
  cost: 3
  match: qnn.RmsNorm(x, gamma, epsilon, _)
  replace: |
    let rows = qnn.Concat(repeat(as_rows(x), 2), 1);
    let doubled = qnn.RmsNorm(rows, qnn.Concat([gamma, gamma], 0), epsilon, [1]);
    qnn.Reshape(part(doubled, 1, 0, size(x, -1)), shape(x))
  cases:
    - qnn.RmsNorm(randn(3, 8), constant(rand(8) + 0.5), 1e-5, [1])

- form: rms_norm_in_steps
  doc: An RMS norm as a mean of squares and a division.
  cost: 4
  match: qnn.RmsNorm(x, gamma, epsilon, axes)
  replace: x / qnn.ElementWiseSquareRoot(qnn.ReduceMean(x * x, axes) + epsilon) * gamma
  cases:
    - qnn.RmsNorm(randn(3, 8), constant(rand(8) + 0.5), 1e-5, [1])

- form: layer_norm_as_rms_norm
  doc: A layer norm as an RMS norm of centred values.
  cost: 3
  match: qnn.LayerNorm(x, gamma, beta, epsilon, axes)
  when: sdk >= 2.25
  replace: plus_bias(qnn.RmsNorm(x - qnn.ReduceMean(x, axes), gamma, epsilon, axes), beta)
  cases:
    - qnn.LayerNorm(randn(3, 8), constant(rand(8) + 0.5), constant(randn(8)), 1e-5, [1])

- form: group_norm_as_layer_norm
  doc: A group norm as a layer norm over the elements of each group.
  cost: 3
  match: qnn.GroupNorm(x, gamma, beta, epsilon, groups)
  replace: |
    let by_group = move_axis(reshape(x, [size(x, 0), -1, groups, size(x, -1) / groups]), 2, 1);
    let rows = reshape(by_group, [size(x, 0) * groups, -1]);
    let normed = qnn.LayerNorm(rows, full([size(rows, 1)], 1, dtype(x)), None, epsilon, [1]);
    plus_bias(reshape(move_axis(reshape(normed, shape(by_group)), 1, 2), shape(x)) * gamma, beta)
  cases:
    - qnn.GroupNorm(randn(2, 3, 4, 6), constant(rand(6) + 0.5), constant(randn(6)), 1e-5, 2)

- form: mean_as_sum
  doc: A mean as a sum of scaled values.
  cost: 2
  match: qnn.ReduceMean(x, axes)
  replace: qnn.ReduceSum(x * (1.0 / count(x, axes)), axes)
  cases:
    - qnn.ReduceMean(randn(2, 3, 4), [0, 2])

- form: average_pool_as_convolution
  doc: An average pool as a depthwise convolution.
  cost: 1
  match: qnn.PoolAvg2d(x, taps, stride, pads, counts_padding)
  replace: |
    if counts_padding || padded_axes(pads).is_empty() {
      mean_with_zeros(x, taps, stride, pads)
    } else {
      mean_without_zeros(x, taps, stride, pads)
    }
  cases:
    - qnn.PoolAvg2d(randn(1, 4, 6, 3), [2, 3], [2, 1], [[0, 0], [0, 0]], false)

- form: softmax_by_heads
  doc: A softmax of up to 16 heads as one for each.
  cost: 1
  match: qnn.Softmax(x)
  when: rank(x) == 4 && size(x, 1) > 1 && size(x, 1) <= 16
  replace: qnn.Concat((0..size(x, 1)).map(|at| qnn.Softmax(part(x, 1, at, at + 1))), 1)
  cases:
    - qnn.Softmax(randn(1, 3, 4, 8))

- form: average_pool_as_mean
  doc: An average pool whose windows tile its input as a mean.
  match: qnn.PoolAvg2d(x, taps, stride, [[0, 0], [0, 0]], _)
  when: (0..2).all(|axis| size(x, axis + 1) == taps[axis] * size(matched, axis + 1) && (stride[axis] == taps[axis] || size(matched, axis + 1) == 1))
  replace: |
    let windows = reshape(x, [size(x, 0) * size(matched, 1), taps[0], size(matched, 2), taps[1], size(x, 3)]);
    qnn.Reshape(qnn.ReduceMean(windows, [1, 3]), shape(matched))
  cases:
    - qnn.PoolAvg2d(randn(2, 4, 6, 3), [2, 3], [2, 3], [[0, 0], [0, 0]], false)
