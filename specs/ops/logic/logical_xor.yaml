- op: aten::logical_xor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: qnn.ElementWiseXor(cast(self, bool), cast(other, bool))
  cases:
    - randbool(2, 6), randbool(6)
    - tensor([0.0, 0.25, -2.0]), tensor([[0], [-3]])
