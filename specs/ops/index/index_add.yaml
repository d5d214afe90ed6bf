- op: aten::index_add(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1) -> Tensor
  let:
    factor: if is_float(dtype(self)) { alpha } else if dtype(self) == bool { int(bool(alpha)) } else { int(alpha) }
  rules:
    - decompose: put_slices(self, wrap_dim(self, dim), index, scaled(source, factor), 1)
  cases:
    - randn(2, 4, 3), -2, tensor([3, 0, 3]), randn(2, 3, 3), alpha = -0.5
    - randint(99, [3]), 0, tensor([1, 1]), randint(99, [2]), alpha = 2
    - randn(), 0, tensor([0]), randn()
