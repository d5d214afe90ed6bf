- op: aten::prod.dim_int(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  let:
    axes: axes_or_all(self, [dim])
    result: total_dtype(self, dtype)
  rules:
    - decompose: cast(reduced(qnn.ReduceProd(total_terms(self, result), axes), axes, keepdim), result)
  cases:
    - randn(2, 5), dim = -1
    - randint(-9, 9, [3, 4]), dim = 0, keepdim = true
    - randn(), dim = 0
    - randn(2, 0), dim = 1

- op: aten::prod(Tensor self, *, ScalarType? dtype=None) -> Tensor
  rules:
    - decompose: aten.prod.dim_int(reshape(self, [-1]), 0, dtype = dtype)
  cases:
    - rand(2, 2) + 0.5
    - randbool(2)
