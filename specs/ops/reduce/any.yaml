- op: aten::any.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor
  let:
    # Unlike in other reductions, an empty list means no axes.
    axes: if dim.is_some() && dim.unwrap().is_empty() { [] } else { axes_or_all(self, dim) }
  rules:
    - when: count(self, axes) == 0
      decompose: full(reduced_shape(self, axes, keepdim), false, truth_dtype(self))
    - decompose: cast(reduced(qnn.ReduceMax(cast(self, bool), axes), axes, keepdim), truth_dtype(self))
  cases:
    - randbool(2, 6, 1), dim = [0, -1], keepdim = true
    - randint(-1, 2, [6]) / 4, dim = []
    - randint(2, [6, 2]).to(u8), dim = [1]
    - randn(2, 0), dim = [1]

- op: aten::any.dim(Tensor self, int dim, bool keepdim=False) -> Tensor
  rules:
    - decompose: aten.any.dims(self, [dim], keepdim)
  cases:
    - randint(-1, 2, [8, 2]) / 4, dim = -1
    - randbool(), dim = 0

- op: aten::any(Tensor self) -> Tensor
  rules:
    - decompose: aten.any.dims(self)
  cases:
    - tensor([[0.0, -0.25], [0.0, 0.0]])
    - randbool(3)
