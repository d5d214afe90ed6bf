- op: aten::max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
  rules:
    - decompose: (aten.amax(self, [dim], keepdim), aten.argmax(self, dim, keepdim))
  cases:
    - randn(2, 3, 4), dim = -2
    - randbool(3, 4), dim = 1, keepdim = true
    - randn(), dim = 0

- op: aten::max(Tensor self) -> Tensor
  rules:
    - decompose: aten.amax(self)
  cases:
    - randn(3, 4)

- op: aten::max.other(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: let (lhs, rhs) = promoted(self, other); qnn.ElementWiseMaximum(lhs, rhs)
  cases:
    - randn(3, 1), randn(4)
    - randn(3, 4), randint(-1, 2, [4])
    - randbool(6), randbool(6)
