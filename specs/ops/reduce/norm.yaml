- op: aten::norm.ScalarOpt_dim_dtype(Tensor self, Scalar? p, int[1] dim, bool keepdim, *, ScalarType dtype) -> Tensor
  rules:
    - decompose: aten.linalg_vector_norm(self, p.unwrap_or(2), dim, keepdim, dtype = dtype)
  cases:
    - randn(3, 4), p = 1, dim = [-1], keepdim = true, dtype = f32

- op: aten::norm.ScalarOpt_dim(Tensor self, Scalar? p, int[1] dim, bool keepdim=False) -> Tensor
  rules:
    - decompose: aten.linalg_vector_norm(self, p.unwrap_or(2), dim, keepdim)
  cases:
    - randn(3, 4), p = None, dim = [0]

- op: aten::norm.ScalarOpt_dtype(Tensor self, Scalar? p, *, ScalarType dtype) -> Tensor
  rules:
    - decompose: aten.linalg_vector_norm(self, p.unwrap_or(2), dtype = dtype)
  cases:
    - randn(3, 4), p = inf, dtype = f32

- op: aten::norm.Scalar(Tensor self, Scalar p=2) -> Tensor
  rules:
    - decompose: aten.linalg_vector_norm(self, p)
  cases:
    - randn(3, 4)
