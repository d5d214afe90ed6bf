fault: cumulative_sum_off_the_last_axis
doc: Its cumulative sum of bytes is wrong on any axis but the last.
occurs:
  - { precision: w8a8 }
match: qnn.CumulativeSum(x, axis)
when: is_float(dtype(x)) && axis < rank(x) - 1
workaround: |
  let rows = transposed_matrices(qnn.Reshape(x, shape_around(x, axis)));
  qnn.Reshape(transposed_matrices(qnn.CumulativeSum(rows, 2)), shape(x))
reproducers:
  - qnn.CumulativeSum(randn(2, 3, 4), 1)
  - qnn.CumulativeSum(randn(5, 3, 4), 0)
