fault: average_pool_after_a_border
doc: It takes a constant border for the padding of the average pool after it, and leaves it out.
occurs:
  - { precision: quantized }
match: qnn.PoolAvg2d(x, _, _, _, _)
when: has_constant_border(x)
form: average_pool_as_convolution
reproducers:
  - |
    let padded = qnn.Pad(randn(3, 8, 2, 4) + 1, [[0, 0], [1, 1], [2, 2], [0, 0]], 0);
    qnn.PoolAvg2d(padded, [2, 2], [2, 1], [[0, 0], [0, 0]], false)
  - |
    let joined = qnn.Concat([randn(2, 6, 4, 8) + 1, constant(randn(2, 1, 4, 8) * 0)], 1);
    qnn.PoolAvg2d(joined, [2, 2], [1, 1], [[0, 0], [0, 0]], false)
