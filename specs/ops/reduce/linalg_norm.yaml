- op: aten::linalg_norm(Tensor self, Scalar? ord=None, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  let:
    axes: dim.unwrap_or(0..rank(self))
    p: float(ord.unwrap_or(2))
  rules:
    - when: ord.is_none() || len(axes) != 2
      decompose: aten.linalg_vector_norm(self, p, axes, keepdim, dtype = dtype)
    - when: abs(p) == 2
      reject: this norm of a matrix is a singular value, which the HTP cannot compute
    # The largest or the least sum of a column (1) or of a row (infinity).
    - decompose: |
        let (summed, compared) = if abs(p) == 1 { (axes[0], axes[1]) } else { (axes[1], axes[0]) };
        let sums = aten.linalg_vector_norm(self, 1, [summed], true, dtype = dtype);
        reduced(aten.linalg_vector_norm(sums, p * inf, [compared], true), axes_or_all(self, axes), keepdim)
  cases:
    - randn(2, 3, 4), dim = [-1], keepdim = true
    - randn(3, 4), ord = 1
    - randn(2, 3, 4), ord = -inf, dim = [2, 0]
    - { args: "randn(3, 4), ord = 2", rejects: singular value }
