- op: aten::fix(Tensor self) -> Tensor
  rules:
    - decompose: aten.trunc(self)
  cases:
    - randn(6) * 2
