- op: aten::vdot(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.dot(self, other)
  cases:
    - randn(5), randn(5)
