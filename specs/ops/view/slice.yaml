- op: aten::slice.Tensor(Tensor(a) self, int dim=0, SymInt? start=None, SymInt? end=None, SymInt step=1) -> Tensor(a)
  facts: [partwise]
  let:
    length: size(self, dim)
    first: slice_bound(start.unwrap_or(0), length)
    last: slice_bound(end.unwrap_or(length), length)
  rules:
    - decompose: slice_one_axis(self, wrap_dim(self, dim), [first, last, min(step, max(length, 1))])
  write_back: aten.slice_scatter(self, updated, dim, start, end, step)
  quant:
    output: same_as(self)
  cases:
    - randn(5, 2), start = 1, end = 3
    - randn(2, 7), dim = -1, start = -5, step = 2
    - randn(2, 7), dim = 1, start = -100, end = 9223372036854775807, step = 3
    - randn(4, 3), end = -1
    - randn(4, 3)
    - randn(4, 3), start = 3, end = 1
    - randint(99, [6]), start = 2, step = 100
    - randint(99, [6, 10, 12]), start = 1, step = 2
    - randbool(2, 5), dim = 1, start = 1
    - randn(2, 2, 1, 4, 2, 3), dim = 3, start = 1, end = 3
