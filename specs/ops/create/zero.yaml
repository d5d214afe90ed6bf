- op: aten::zero(Tensor self) -> Tensor
  rules:
    - decompose: aten.zeros_like(self)
  cases:
    - randn(2, 3)
