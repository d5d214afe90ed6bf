- op: aten::var.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
  let:
    axes: axes_or_all(self, dim)
    n: count(self, axes)
    dof: n - correction.unwrap_or(1)
  rules:
    - when: n == 0 || dof <= 0
      reject: the correction leaves no degrees of freedom among {n} elements
    - decompose: |
        let centered = self - qnn.ReduceMean(self, axes);
        reduced(scaled(mean_of_squares(centered, axes), float(n) / dof), axes, keepdim)
  cases:
    - randn(2, 3, 4), dim = [1], keepdim = true
    - randn(2, 3, 4), dim = [0, -1], correction = 0
    - randn(2, 6, 3), dim = [1], correction = 1.5
    - randn(6)
    - tensor([500.0, 0.0, 1.0, -2.0, 3.0, 0.0, 1.0, 2.0])
    - randn(2, 3), dim = []
    - { args: "randn(1, 3), dim = [0]", rejects: no degrees of freedom }

- op: aten::var.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor
  rules:
    - decompose: aten.var.correction(self, dim, correction = int(unbiased), keepdim = keepdim)
  cases:
    - randn(2, 5), dim = [1], unbiased = false
    - randn(4, 3, 2), dim = [-3], keepdim = true
    - randn(2, 5), dim = None

- op: aten::var(Tensor self, bool unbiased=True) -> Tensor
  rules:
    - decompose: aten.var.dim(self, None, unbiased)
  cases:
    - randn(2, 3)
    - randn(5), unbiased = false
