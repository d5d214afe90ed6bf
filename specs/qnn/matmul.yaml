# Multiplies the matrices in the last two axes. The other axes broadcast.
op: MatMul
inputs:
  lhs: { rank: 2..=4 }
  rhs: { rank: 2..=4, like: lhs }
params:
  transpose_in0: { type: bool, default: false }
  transpose_in1: { type: bool, default: false }
outputs:
  output:
    shape: |
      let sizes = [matrix_sizes(lhs, transpose_in0)[0], matrix_sizes(rhs, transpose_in1)[1]];
      matrix_batch(lhs, rhs) + sizes
requires:
  - rank(lhs) >= 2 && rank(rhs) >= 2
  - matrix_sizes(lhs, transpose_in0)[1] == matrix_sizes(rhs, transpose_in1)[0]
fallback:
  - when: max(rank(lhs), rank(rhs)) > 4
    decompose: |
      let batch = matrix_batch(lhs, rhs);
      let (left, right) = (as_matrices(lhs, batch), as_matrices(rhs, batch));
      let result = qnn.MatMul(left, right, transpose_in0, transpose_in1);
      qnn.Reshape(result, batch + shape(result)[1..])
  - when: "!is_float(dtype(lhs))"
    decompose: |
      let left = if transpose_in0 { transposed_matrices(lhs) } else { lhs };
      let right = if transpose_in1 { transposed_matrices(rhs) } else { rhs };
      let terms = qnn.ElementWiseMultiply(
        qnn.Reshape(left, shape(left) + [1]),
        qnn.Reshape(right, shape(right).insert(rank(right) - 2, 1)),
      );
      qnn.Reshape(qnn.ReduceSum(terms, [rank(terms) - 2]), shape(terms).remove(-2))
work: matrix_sizes(lhs, transpose_in0)[1]
quant:
  rhs: symmetric(bits = 16)
support:
  - { lhs: [float, q8] }
  - { lhs: q16, rhs: q8 }
  - lhs: q16
    arch: ">=V73"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), uniform(-4, 4, [6, 8, 5])
  - uniform(-4, 4, [8, 4]), uniform(-4, 4, [3, 5, 8]), transpose_in0 = true, transpose_in1 = true
cases:
  - uniform(-4, 4, [2, 1, 3, 5, 4]), uniform(-4, 4, [3, 1, 5, 2]), transpose_in0 = true
  - randint(-3, 4, [2, 3, 4]).to(i32), randint(-3, 4, [4, 5]).to(i32)
