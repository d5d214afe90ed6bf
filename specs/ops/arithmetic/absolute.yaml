- op: aten::absolute(Tensor self) -> Tensor
  rules:
    - decompose: aten.abs(self)
  cases:
    - randn(6) * 2
