fault: windows_merged_with_their_heads
doc: It cannot compile the step that joins windows into an image, if their heads are merged in the same step.
match: qnn.Transpose(qnn.Reshape(windows, sizes), [0, 2, 1, 3])
when: |
  is_float(dtype(windows)) && rank(windows) == 4 && sizes[0] != sizes[1]
    && shape(windows)[..2] == [sizes[0] * sizes[1], sizes[2] * sizes[2]]
form: barrier_after
reproducers:
  - |
    let rows = qnn.Transpose(qnn.Reshape(qnn.Relu(randn(6, 4, 2, 6)), [2, 3, 2, 24]), [0, 2, 1, 3]);
    qnn.Reshape(rows, [1, 4, 6, 12])
