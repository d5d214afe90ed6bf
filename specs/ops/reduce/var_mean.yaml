- op: aten::var_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let variance = aten.var.correction(self, dim, correction = correction, keepdim = keepdim);
        (variance, aten.mean.dim(self, dim, keepdim))
  cases:
    - randn(2, 3, 4), dim = [0, -1], correction = 0, keepdim = true

- op: aten::var_mean.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
  rules:
    - decompose: aten.var_mean.correction(self, dim, correction = int(unbiased), keepdim = keepdim)
  cases:
    - randn(2, 5), dim = [1], unbiased = false

- op: aten::var_mean(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
  rules:
    - decompose: aten.var_mean.dim(self, None, unbiased)
  cases:
    - randn(2, 3)
