- op: aten::bmm(Tensor self, Tensor mat2) -> Tensor
  rules:
    - decompose: aten.matmul(self, mat2)
  cases:
    - randn(2, 3, 4), randn(2, 4, 5)
