- op: aten::index_select(Tensor self, int dim, Tensor index) -> Tensor
  facts: [partwise]
  rules:
    - decompose: if rank(self) == 0 { self } else { qnn.Gather(self, with_rank(index, 1), wrap_dim(self, dim)) }
  cases:
    - randn(2, 5, 3), -2, randint(5, [4])
    - randint(99, [3, 2]), 0, tensor(2)
    - randbool(2, 4), 1, constant(tensor([3, 0]))
    - randn(), 0, tensor([0])
    - randn(2, 2, 2, 3, 2), 3, randint(3, [4])
