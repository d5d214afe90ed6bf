fault: padded_average_pool
doc: It pads an average pool rightly only for square, odd, centred, overlapping windows that fit.
match: qnn.PoolAvg2d(x, taps, stride, pads, counts_padding)
when: |
  let side = taps[0];
  let is_centred = side % 2 == 1 && taps[1] == side && flatten(pads).all(|pad| pad == side / 2);
  let is_plain = is_centred && stride.all(|step| step < side) && !window_outgrows(x, taps);
  (counts_padding || !padded_axes(pads).is_empty()) && !is_plain
form: average_pool_as_convolution
reproducers:
  - qnn.PoolAvg2d(randn(2, 6, 4, 8), [1, 3], [1, 1], [[0, 0], [1, 1]], true)
  - qnn.PoolAvg2d(randn(2, 1, 8, 3), [3, 3], [1, 1], [[1, 1], [1, 1]], false)
  - qnn.PoolAvg2d(randn(1, 7, 9, 4), [2, 4], [2, 3], [[1, 1], [2, 2]], true)
