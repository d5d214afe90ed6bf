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
        let best = keep_extremes(x, wrap_dim(self, dim), with_rank(index, 1), values, Extreme(reduce), include_self);
        cast(reshape(best, shape(self)), dtype(self))
  cases:
    - randn(3, 4), 0, randint(3, [2, 3]), randn(2, 4), "sum", include_self = false
    - randint(-4, 5, [4]), 0, randint(4, [5]), randint(-4, 5, [5]), "prod"
    - randn(2, 4), -1, randint(4, [2, 5]), randn(2, 5), "mean", include_self = false
    - randint(-99, 9, [4]), 0, randint(4, [6]), randint(-99, 9, [6]), "mean"
    - randn(3, 4), 1, randint(4, [2, 5]), randn(3, 5), "amax", include_self = false
    - randint(99, [3, 2]), 0, randint(3, [4, 2]), randint(99, [4, 2]), "amin"
    - randn(2), 0, randint(2, [0]), randn(2), "amax"

- modes: Extreme(amax, amin)

- record: "Offers(values: Tensor, hits: Tensor)"
  doc: With the axes [before, place, index, after], each value, and whether its index is that place.

- fn: "keep_extremes(x: Tensor, axis: int, index: Tensor, values: Tensor, kept: Extreme, with_own: bool) -> Tensor"
  doc: A `scatter` that keeps the largest or the smallest value. It compares each index with each place.
  body: |
    let offers = offers_to(x, axis, index, values);
    // It stands in for the values that go elsewhere, and wins over none.
    let worst = extreme_offer(offers.values, match kept { amax => Extreme.amin, amin => Extreme.amax });
    let best = reshape(extreme_offer(choose(offers.hits, offers.values, worst), kept), shape(x));
    let is_hit = reshape(extreme_offer(cast(offers.hits, i32), Extreme.amax), shape(x)) > 0;
    let wins = if with_own { is_hit & match kept { amax => best > x, amin => best < x } } else { is_hit };
    choose(wins, best, x)

- fn: "offers_to(x: Tensor, axis: int, index: Tensor, values: Tensor) -> Offers"
  doc: The index is padded to the other axes of `x` with -1, which is no place.
  body: |
    let sizes = shape(x).replace(axis, size(index, axis));
    let pads = zip(sizes, shape(index)).map(|(wanted, own)| [0, wanted - own]);
    let spread = shape_around(x, axis).replace(1, size(index, axis)).insert(1, 1);
    let hits = reshape(qnn.Pad(index, pads, -1), spread) == reshape(vector(0..size(x, axis)), [-1, 1, 1]);
    Offers(reshape(qnn.Pad(corner(values, shape(index)), pads), spread), hits)

- fn: "extreme_offer(offers: Tensor, kept: Extreme) -> Tensor"
  body: match kept { amax => qnn.ReduceMax(offers, [2]), amin => qnn.ReduceMin(offers, [2]) }

# Users' specs may call this.

- fn: "put_extremes(x: Tensor, axis: int, index: Tensor, values: Tensor, largest: bool, with_own: bool) -> Tensor"
  released: true
  body: keep_extremes(x, axis, index, values, if largest { Extreme.amax } else { Extreme.amin }, with_own)
