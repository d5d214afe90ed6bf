- op: aten::mm(Tensor self, Tensor mat2) -> Tensor
  rules:
    - decompose: aten.matmul(self, mat2)
  cases:
    - randn(3, 4), randn(4, 5)
    - randn(3, 4), constant(randn(4, 5))
    - randn(3, 0), randn(0, 2)
