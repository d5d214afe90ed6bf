- op: aten::scatter.src(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
  rules:
    - decompose: put_elements(self, dim, index, src, 0)
  cases:
    - randn(3, 4), -1, tensor([[3, 0], [1, 2]]), randn(3, 3)
    - randbool(3, 2), 0, constant(tensor([[2, 0]])), randbool(1, 2)
    - randn(), 0, tensor(0), randn()
    - randn(2, 2), 0, randint(2, [0]), randn(2, 2)

- op: aten::scatter.value(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
  rules:
    - decompose: put_elements(self, dim, index, number_as(self, value), 0)
  cases:
    - randn(2, 3, 4), 1, randint(3, [2, 2, 4]), -1.5
    - randint(99, [5]), 0, tensor([4, 0]), 7

- op: aten::scatter.reduce(Tensor self, int dim, Tensor index, Tensor src, *, str reduce) -> Tensor
  rules:
    - decompose: put_elements(self, dim, index, src, if reduce == "add" { 1 } else { 2 })
  cases:
    - randn(2, 3), 1, randint(3, [2, 4]), randn(2, 4), reduce = "multiply"

- op: aten::scatter.value_reduce(Tensor self, int dim, Tensor index, Scalar value, *, str reduce) -> Tensor
  rules:
    - decompose: aten.scatter.reduce(self, dim, index, number_as(self, value), reduce = reduce)
  cases:
    - randn(2, 3), 0, randint(2, [4, 3]), 0.5, reduce = "add"
