- op: aten::index_copy(Tensor self, int dim, Tensor index, Tensor source) -> Tensor
  rules:
    - decompose: put_slices(self, wrap_dim(self, dim), index, source, 0)
  cases:
    - randn(1, 2, 5, 3), 2, tensor([4, 1]), randn(1, 2, 2, 3)
    - randbool(2, 3), -1, constant(tensor([2])), randbool(2, 1)
