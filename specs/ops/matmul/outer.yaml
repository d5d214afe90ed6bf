- op: aten::outer(Tensor self, Tensor vec2) -> Tensor
  rules:
    - decompose: aten.mul.Tensor(qnn.Reshape(self, shape(self) + [1]), vec2)
  cases:
    - randn(3), randn(4)
    - randint(9, [3]), constant(randn(2))
