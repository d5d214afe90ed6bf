- op: aten::logical_and(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: self & other
  cases:
    - randbool(2, 6), randbool(6)
    - tensor([0.0, 0.25, -2.0]), tensor([[0], [-3]])
