- op: aten::dot(Tensor self, Tensor tensor) -> Tensor
  rules:
    - decompose: aten.matmul(self, tensor)
  cases:
    - randn(5), randn(5)
