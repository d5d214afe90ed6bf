- op: aten::addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  rules:
    - when: beta != 0 && is_constant(self) && is_constant(mat2)
      decompose: aten.linear(mat1, transposed_matrices(times(mat2, alpha)), times(self, beta))
    - decompose: plus_multiple(aten.matmul(mat1, times(mat2, alpha)), self, beta)
  cases:
    - constant(randn(5)), randn(3, 4), constant(randn(4, 5))
    - constant(randn(3, 1)), randn(3, 4), constant(randn(4, 5)), beta = 0.5, alpha = -2
    - randn(3, 5), randn(3, 4), randn(4, 5), beta = 2, alpha = 0.25
    - tensor([nan]), randn(3, 4), randn(4, 5), beta = 0
    - randint(9, [2]), randint(9, [3, 4]), randint(9, [4, 2]), beta = 3, alpha = 2
