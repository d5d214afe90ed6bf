- op: aten::std.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
  let:
    axes: axes_or_all(self, dim)
    n: count(self, axes)
    dof: n - correction.unwrap_or(1)
  rules:
    - when: n == 0 || dof <= 0
      reject: the correction leaves no degrees of freedom among {n} elements
    # Not the root of `var`, which overflows fp16 where the deviation is above 256.
    - decompose: |
        let spread = root_mean_square(self - qnn.ReduceMean(self, axes), axes);
        reduced(scaled(spread, sqrt(float(n) / dof)), axes, keepdim)
  cases:
    - randn(2, 3, 4), dim = [0, -1], correction = 0, keepdim = true
    - randn(3, 8) * 1000, dim = [1]
    - { args: "randn(1, 3), dim = [0]", rejects: no degrees of freedom }

- op: aten::std.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor
  rules:
    - decompose: aten.std.correction(self, dim, correction = int(unbiased), keepdim = keepdim)
  cases:
    - randn(2, 5), dim = [1], unbiased = false

- op: aten::std(Tensor self, bool unbiased=True) -> Tensor
  rules:
    - decompose: aten.std.dim(self, None, unbiased)
  cases:
    - randn(2, 3)

- op: aten::std_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let deviation = aten.std.correction(self, dim, correction = correction, keepdim = keepdim);
        (deviation, aten.mean.dim(self, dim, keepdim))
  cases:
    - randn(2, 3, 4), dim = [0, -1], correction = 0, keepdim = true

- op: aten::std_mean.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
  rules:
    - decompose: aten.std_mean.correction(self, dim, correction = int(unbiased), keepdim = keepdim)
  cases:
    - randn(2, 5), dim = [1], unbiased = false

- op: aten::std_mean(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
  rules:
    - decompose: aten.std_mean.dim(self, None, unbiased)
  cases:
    - randn(2, 3)
