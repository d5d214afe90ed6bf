- op: aten::gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor
  facts: [partwise]
  ignore:
    sparse_grad: affects only gradients
  rules:
    - when: rank(self) == 0 || rank(index) == 0
      decompose: reshape(aten.gather(reshape(self, [-1]), 0, reshape(index, [-1])), shape(index))
    - qnn:
        op: GatherElements
        inputs:
          data: self
          indices: index
        params:
          axis: wrap_dim(self, dim)
  quant:
    output: same_as(self)
  cases:
    - randn(3, 4), dim = -1, index = randint(4, [3, 2])
    - randn(2, 5, 3), dim = 1, index = randint(5, [2, 7, 3])
    - randn(4, 5, 3), dim = -2, index = randint(5, [2, 4, 2])
    - randint(-99, 99, [3, 4]), dim = 0, index = randint(3, [2, 4])
    - randbool(3, 4), dim = 1, index = randint(4, [3, 3])
    - randn(5), dim = 0, index = tensor(3)
