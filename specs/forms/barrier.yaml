- form: barrier_after
  doc: The node and then a barrier, so that the library does not fuse it with the next.
  cost: 2
  when: dtype(matched) != bool
  replace: qnn.Barrier(matched)
  cases:
    - qnn.Relu(qnn.ElementWiseAdd(randn(3, 4), randn(3, 4)))
