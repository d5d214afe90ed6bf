- op: aten::logical_not(Tensor self) -> Tensor
  rules:
    - decompose: "!self"
  cases:
    - randbool(2, 3)
    - tensor([0.0, 0.25, -2.0])
    - tensor([0, -3, 256])
