fault: transpose_with_unit_axes
doc: It cannot compile some transposes of five axes, two of which have size 1.
match: qnn.Transpose(x, _)
when: rank(x) > 4 && len(shape(x).filter(|length| length == 1)) > 1
form: at_rank_4
reproducers:
  - |
    let rows = qnn.Reshape(qnn.Transpose(randn(1, 2, 1, 1, 10), [0, 4, 1, 2, 3]), [20, 1]);
    qnn.FullyConnected(rows, constant(randn(16, 1)), constant(randn(16)))
  - |
    let image = qnn.Reshape(qnn.Transpose(randn(1, 2, 1, 1, 10), [0, 4, 1, 2, 3]), [1, 1, 20, 1]);
    qnn.Conv2d(image, constant(randn(1, 1, 1, 16)), None, [1, 1], [[0, 0], [0, 0]], [1, 1])
