- op: aten::select_scatter(Tensor self, Tensor src, int dim, SymInt index) -> Tensor
  let:
    at: wrap(index, size(self, dim))
  rules:
    - decompose: aten.slice_scatter(self, reshape(src, shape(self).replace(dim, 1)), dim, at, at + 1)
  cases:
    - randn(3, 4), randn(4), dim = 0, index = 0
    - randn(2, 4, 3), randn(2, 3), dim = 1, index = 1
    - randn(2, 4), randn(2), dim = 1, index = 3
    - randn(2, 4, 3), randn(2, 4), dim = -1, index = -2
    - randn(1, 3), randn(3), dim = 0, index = -1
    - randint(99, [4]), tensor(-1), dim = 0, index = 2
