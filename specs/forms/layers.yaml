# A layer with weights can run on the kernel of another.

- form: linear_as_convolution
  doc: A linear layer as a 1×1 convolution over its rows.
  match: qnn.FullyConnected(x, weights, bias)
  when: is_float(dtype(x))
  replace: qnn.Reshape(linear_by_convolution(x, weights, bias), shape(matched))
  cases:
    - qnn.FullyConnected(randn(6, 8), constant(randn(5, 8)), constant(randn(5)))

- form: linear_as_matmul
  doc: A linear layer as a matrix product, and then its bias.
  cost: 1
  match: qnn.FullyConnected(x, weights, bias)
  replace: plus_bias(qnn.MatMul(x, weights, transpose_in1 = true), bias)
  cases:
    - qnn.FullyConnected(randn(6, 8), constant(randn(5, 8)), constant(randn(5)))

- form: pointwise_convolution_as_linear
  doc: A 1×1 convolution as a linear layer on each pixel.
  match: qnn.Conv2d(x, filter, bias, [1, 1], [[0, 0], [0, 0]], _)
  when: shape(filter)[..2] == [1, 1]
  replace: qnn.FullyConnected(x, transposed_matrices(as_rows(filter)), bias)
  cases:
    - qnn.Conv2d(randn(1, 3, 4, 8), constant(randn(1, 1, 8, 5)), None, [1, 1], [[0, 0], [0, 0]], [1, 1])

- form: matmul_transposed
  doc: A matrix product as the transpose of the product of the transposes.
  cost: 2
  match: qnn.MatMul(lhs, rhs, transpose_in0, transpose_in1)
  when: "!is_constant(rhs)"
  replace: transposed_matrices(qnn.MatMul(rhs, lhs, !transpose_in1, !transpose_in0))
  cases:
    - qnn.MatMul(randn(2, 3, 4), randn(2, 4, 5))

- form: matmul_as_sum_of_products
  doc: A matrix product with a short inner axis as a sum of broadcast products.
  cost: 2
  match: qnn.MatMul(lhs, rhs, transpose_in0, transpose_in1)
  let:
    left: if transpose_in0 { transposed_matrices(lhs) } else { lhs }
    right: if transpose_in1 { transposed_matrices(rhs) } else { rhs }
  when: matrix_sizes(lhs, transpose_in0)[1] <= 4
  replace: |
    sum_of((0..size(left, -1)).map(|at| {
      part(left, rank(left) - 1, at, at + 1) * part(right, rank(right) - 2, at, at + 1)
    }))
  cases:
    - qnn.MatMul(randn(2, 3, 2), randn(2, 5, 2), transpose_in1 = true)

- form: matmul_by_heads
  doc: A product of up to 16 heads as one for each.
  cost: 2
  match: qnn.MatMul(lhs, rhs, ..)
  when: rank(lhs) == 4 && shape(lhs)[..2] == shape(rhs)[..2] && size(lhs, 1) > 1 && size(lhs, 1) <= 16
  replace: qnn.Concat((0..size(lhs, 1)).map(|at| matched(part(lhs, 1, at, at + 1), part(rhs, 1, at, at + 1), ..)), 1)
  cases:
    - qnn.MatMul(randn(1, 3, 4, 8), randn(1, 3, 5, 8), transpose_in1 = true)
