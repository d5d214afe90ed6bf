- op: aten::arctan2(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.atan2(self, other)
  cases:
    - randn(6), randn(6)
