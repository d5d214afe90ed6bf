- op: aten::pairwise_distance(Tensor x1, Tensor x2, float p=2., float eps=9.9999999999999995e-07, bool keepdim=False) -> Tensor
  rules:
    - decompose: aten.linalg_vector_norm(x1 - x2 + eps, p, [-1], keepdim)
  cases:
    - randn(3, 4), randn(4)
    - randn(3, 4), randn(3, 4), p = 1.0, eps = 0.5, keepdim = true
