- op: aten::where.self(Tensor condition, Tensor self, Tensor other) -> Tensor
  facts: [partwise]
  rules:
    - decompose: choose(cast(condition, bool), self, other)
  cases:
    - randbool(2, 3), randn(3), randn(2, 1)
    - randbool(6), randint(9, [6]), randn()
    - randbool(8), randbool(8), randbool(8)
    - randbool(2, 1, 1, 1, 2, 2), randn(2, 2, 2, 3, 2, 2), randn(2)

- op: aten::where.ScalarOther(Tensor condition, Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.where.self(condition, self, other)
  cases:
    - randbool(2, 3), randn(3), -inf
    - randbool(6), randint(9, [6]), -1

- op: aten::where.ScalarSelf(Tensor condition, Scalar self, Tensor other) -> Tensor
  rules:
    - decompose: aten.where.self(condition, self, other)
  cases:
    - randbool(2, 3), 0.5, randn(3)

- op: aten::where.Scalar(Tensor condition, Scalar self, Scalar other) -> Tensor
  rules:
    - decompose: aten.where.self(condition, self, other)
  cases:
    - randbool(6), 0.5, -2
    - randbool(6), 1, 0
