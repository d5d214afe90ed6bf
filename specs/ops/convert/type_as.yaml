- op: aten::type_as(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: cast(self, dtype(other))
  write_back: updated
  cases:
    - randn(2, 3), randn(1)
    - randbool(4), randn(2)
    - randn(6) * 4, randint(9, [1])
