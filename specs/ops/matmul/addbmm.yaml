- op: aten::addbmm(Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  rules:
    - decompose: plus_multiple(aten.tensordot(batch1, times(batch2, alpha), [0, 2], [0, 1]), self, beta)
  cases:
    - randn(5), randn(2, 3, 4), randn(2, 4, 5), beta = 0.5, alpha = 2
