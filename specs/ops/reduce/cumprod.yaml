- op: aten::cumprod(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
  let:
    axis: wrap_dim(self, dim)
    length: size(self, axis)
    result: total_dtype(self, dtype)
  rules:
    # Each step doubles the number of factors that an element holds.
    - decompose: |
        let shifts = (0..31).map(|step| int(pow(2, step))).filter(|shift| shift < length);
        let products = shifts.fold(total_terms(self, result), |x, shift| {
          let ones = full(shape(x).replace(axis, shift), 1, dtype(x));
          x * join([ones, part(x, axis, 0, length - shift)], axis)
        });
        cast(products, result)
  cases:
    - randn(2, 5), dim = -1
    - randint(-9, 9, [4, 2]), dim = 0
    - randn(), dim = 0
