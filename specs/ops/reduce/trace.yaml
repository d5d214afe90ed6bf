- op: aten::trace(Tensor self) -> Tensor
  rules:
    - decompose: aten.sum(aten.diagonal(self))
  cases:
    - randn(3, 4)
    - randint(9, [3, 3])
