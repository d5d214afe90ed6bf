- op: aten::cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
  facts: [partwise]
  let:
    axis: wrap_dim(self, dim)
    result: total_dtype(self, dtype)
    terms: total_terms(self, result)
  rules:
    - when: is_float(result) || dtype(self) == bool
      decompose: cast(qnn.CumulativeSum(terms, axis), result)
    - decompose: |
        let (coarse, fine) = coarse_and_fine(terms);
        cast(qnn.CumulativeSum(coarse, axis) + qnn.CumulativeSum(fine, axis), result)
  cases:
    - randn(2, 5, 3), dim = -2
    - randn(2, 2, 3, 2, 2, 2), dim = 2
    - randn(), dim = 0
    - randbool(2, 6), dim = 1
    - tensor([16777217, 2, -5, -100000001]), dim = 0
