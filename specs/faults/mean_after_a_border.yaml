fault: mean_after_a_border
doc: It takes a constant border for padding, and leaves it out of the mean after it.
occurs:
  - { precision: quantized }
match: qnn.ReduceMean(x, axes)
when: has_constant_border(x)
workaround: -qnn.ReduceMean(-x, axes)
reproducers:
  - qnn.ReduceMean(qnn.Pad(randn(2, 6, 4, 8) + 1, [[0, 0], [1, 1], [1, 1], [0, 0]], 0), [1, 2])
