- op: aten::matmul(Tensor self, Tensor other) -> Tensor
  rules:
    - when: rank(other) == 1
      decompose: qnn.Reshape(aten.matmul(self, qnn.Reshape(other, shape(other) + [1])), shape(self)[..-1])
    - when: rank(other) == 2 && is_constant(other)
      decompose: aten.linear(self, transposed_matrices(other))
    - when: rank(self) == 1
      decompose: qnn.Reshape(qnn.MatMul(as_rows(self), other), shape(other).remove(-2))
    - decompose: qnn.MatMul(self, other)
  cases:
    - randn(2, 1, 3, 4), randn(3, 4, 5)
    - randn(2, 3, 4), constant(randn(4, 5))
    - randn(2, 3, 4), randn(4)
    - randn(4), randn(2, 4, 3)
    - randn(2, 1, 2, 2, 3, 4), randn(3, 1, 2, 4, 2)
    - randint(-9, 9, [2, 3]), randint(-9, 9, [3, 4])

- op: aten::linalg_matmul(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.matmul(self, other)
  cases:
    - randn(2, 3), randn(3, 4)
