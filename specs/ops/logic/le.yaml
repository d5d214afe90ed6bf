- op: aten::le.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: let (lhs, rhs) = comparable(self, other); lhs <= rhs
  cases:
    - randn(2, 6).round(), randn(6).round()
    - tensor([-inf, 0.5, inf]), tensor([[-inf], [0.5], [inf]])
    - tensor([16777216, 16777217, -3]), tensor([[16777217], [-3]])
    - randbool(8), randbool(8)

- op: aten::le.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.le.Tensor(self, other)
  cases:
    - randn(8).round(), 0
    - randint(-2, 3, [8]), 0.5
    - tensor([-inf, -60000.0, 0.0, inf]), -inf
