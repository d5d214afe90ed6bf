fault: linear_after_a_unit_axis
doc: >-
  It confuses the axes of a linear layer whose input had a last axis of size 1, if the result has an
  axis as long as the input's rows.
occurs:
  - { precision: fp16 }
match: qnn.Reshape(qnn.FullyConnected(x, weights, bias), sizes)
let:
  width: size(weights, 1)
when: |
  is_float(dtype(x)) && len(sizes) > 2 && sizes[-2] == width
    && sources(x, [qnn.Reshape]).any(|source| rank(source) > 2 && shape(source)[-2..] == [width, 1])
workaround: qnn.Reshape(linear_by_convolution(x, weights, bias), sizes)
reproducers:
  - |
    let peaks = qnn.Reshape(qnn.ReduceMax(randn(8, 4, 4, 2), [3]), [2, 4, 4, 4]);
    qnn.FullyConnected(peaks, constant(randn(8, 4)), constant(randn(8)))
