- op: aten::slice_scatter(Tensor self, Tensor src, int dim=0, SymInt? start=None, SymInt? end=None, SymInt step=1) -> Tensor
  ignore:
    end: the size of `src` says where the slice ends
  let:
    axis: wrap_dim(self, dim)
    length: size(self, axis)
    first: slice_bound(start.unwrap_or(0), length)
    taken: size(src, axis)
    values: cast(src, dtype(self))
  rules:
    - when: step == 1 || taken <= 1
      decompose: join([part(self, axis, 0, first), values, part(self, axis, first + taken, length)], axis)
    - decompose: |
        let sources = (0..length).map(|at| {
          let nth = (at - first) / step;
          if at >= first && nth < taken && at == first + nth * step { length + nth } else { at }
        });
        qnn.Gather(join([self, values], axis), vector(sources), axis)
  cases:
    - randn(5, 2), randn(2, 2), start = 1, end = 3
    - randn(2, 7), randn(2, 3), dim = -1, start = -5, step = 2
    - randn(2, 3), randn(2, 3)
    - randn(3), randn(0), start = 2, end = 1
