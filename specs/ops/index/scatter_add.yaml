- op: aten::scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
  rules:
    - decompose: put_elements(self, dim, index, src, 1)
  cases:
    - randn(3, 4), 0, randint(3, [5, 3]), randn(5, 4)
    - randint(-99, 99, [2, 3]), -1, randint(3, [2, 5]), randint(99, [2, 5])
    - randbool(3), 0, randint(3, [4]), randbool(4)
