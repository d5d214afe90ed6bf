fault: padded_average_pool_3d
doc: >-
  It miscounts the padding of a 3-D average pool. Told to count it, it is wrong even with none if
  cells are left over.
match: qnn.PoolAvg3d(x, taps, stride, pads, counts_padding)
when: counts_padding || !padded_axes(pads).is_empty()
workaround: |
  if counts_padding { mean_with_zeros(x, taps, stride, pads) } else { mean_without_zeros(x, taps, stride, pads) }
reproducers:
  - qnn.PoolAvg3d(randn(2, 3, 4, 5, 6), [3, 2, 3], [2, 1, 2], [[1, 1], [0, 0], [1, 1]], true)
  - qnn.PoolAvg3d(randn(2, 4, 5, 6, 3), [4, 3, 3], [2, 2, 2], [[0, 0], [1, 1], [1, 1]], true)
