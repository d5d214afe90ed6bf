- op: aten::baddbmm(Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  rules:
    - decompose: plus_multiple(aten.matmul(batch1, times(batch2, alpha)), self, beta)
  cases:
    - randn(2, 1, 5), randn(2, 3, 4), randn(2, 4, 5), beta = 0.5, alpha = 0.125
    - randn(), randn(2, 3, 4), randn(2, 4, 5), beta = 0
