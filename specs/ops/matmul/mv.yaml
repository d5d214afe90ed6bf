- op: aten::mv(Tensor self, Tensor vec) -> Tensor
  rules:
    - decompose: aten.matmul(self, vec)
  cases:
    - randn(3, 4), constant(randn(4))
