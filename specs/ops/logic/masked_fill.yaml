- op: aten::masked_fill.Scalar(Tensor self, Tensor mask, Scalar value) -> Tensor
  rules:
    - decompose: choose(mask, number_as(self, value), self)
  cases:
    - randn(2, 3, 4), randbool(2, 1, 4), -inf
    - randn(6), randbool(6), 0
    - randint(9, [6]), randbool(6), -1.5
    - randbool(8), randbool(8), true

- op: aten::masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor
  rules:
    - decompose: choose(mask, cast(value, dtype(self)), self)
  cases:
    - randn(2, 3), randbool(3), randn()
    - randint(9, [4]), randbool(4), tensor(7).to(i32)
