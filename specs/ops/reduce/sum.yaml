- op: aten::sum.dim_IntList(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  facts: [partwise]
  let:
    axes: axes_or_all(self, dim)
    result: total_dtype(self, dtype)
    terms: total_terms(self, result)
  rules:
    - when: is_float(result) || dtype(self) == bool
      decompose: cast(reduced(qnn.ReduceSum(terms, axes), axes, keepdim), result)
    - decompose: |
        let (coarse, fine) = coarse_and_fine(terms);
        let total = qnn.ReduceSum(coarse, axes) + qnn.ReduceSum(fine, axes);
        cast(reduced(total, axes, keepdim), result)
  cases:
    - randn(2, 3, 4), dim = [-1, 0]
    - randn(2, 3, 2, 2, 3, 2), dim = [1, 4], keepdim = true
    - randn(), dim = [0]
    - randn(2, 0), dim = [1]
    - randbool(3, 5), dim = []
    - tensor([[16777217, 2, -5], [-100000001, 3, 1]]), dim = [1]

- op: aten::sum(Tensor self, *, ScalarType? dtype=None) -> Tensor
  facts: [partwise]
  rules:
    - decompose: aten.sum.dim_IntList(self, None, dtype = dtype)
  cases:
    - rand(3, 4)
    - randint(9, [5]), dtype = f32
    - randn(7) * 4, dtype = i32
