- op: aten::scatter_reduce.two(Tensor self, int dim, Tensor index, Tensor src, str reduce, *, bool include_self=True) -> Tensor
  let:
    neutral: number_as(self, int(reduce == "prod"))
    start: if include_self { self } else { put_elements(self, dim, index, neutral, 0) }
  rules:
    - when: numel(index) == 0
      decompose: self
    - when: reduce == "sum" || reduce == "prod"
      decompose: put_elements(start, dim, index, src, if reduce == "sum" { 1 } else { 2 })
    - when: reduce == "mean"
      decompose: |
        let total = put_elements(start, dim, index, src, 1);
        let hits = put_elements(full(shape(self), int(include_self), i32), dim, index, full([], 1, i32), 1);
        let n = cast(qnn.ElementWiseMaximum(hits, full([], 1, i32)), dtype(self));
        if is_float(dtype(self)) { total / n } else { qnn.ElementWiseDivide(total - qnn.ElementWiseMod(total, n), n) }
    - decompose: |
        let ordered = if dtype(self) == bool { i32 } else { dtype(self) };
        let (x, values) = (cast(with_rank(self, 1), ordered), cast(with_rank(src, 1), ordered));
        let best = put_extremes(x, wrap_dim(self, dim), with_rank(index, 1), values, reduce == "amax", include_self);
        cast(reshape(best, shape(self)), dtype(self))
  cases:
    - randn(3, 4), 0, randint(3, [2, 3]), randn(2, 4), "sum", include_self = false
    - randint(-4, 5, [4]), 0, randint(4, [5]), randint(-4, 5, [5]), "prod"
    - randn(2, 4), -1, randint(4, [2, 5]), randn(2, 5), "mean", include_self = false
    - randint(-99, 9, [4]), 0, randint(4, [6]), randint(-99, 9, [6]), "mean"
    - randn(3, 4), 1, randint(4, [2, 5]), randn(3, 5), "amax", include_self = false
    - randint(99, [3, 2]), 0, randint(3, [4, 2]), randint(99, [4, 2]), "amin"
    - randn(2), 0, randint(2, [0]), randn(2), "amax"
