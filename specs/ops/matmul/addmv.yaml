- op: aten::addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  rules:
    - decompose: plus_multiple(aten.matmul(mat, times(vec, alpha)), self, beta)
  cases:
    - randn(3), randn(3, 4), randn(4), beta = 0.5, alpha = 2
