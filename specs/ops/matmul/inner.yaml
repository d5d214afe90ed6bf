- op: aten::inner(Tensor self, Tensor other) -> Tensor
  rules:
    - when: rank(self) == 0 || rank(other) == 0
      decompose: aten.mul.Tensor(self, other)
    - decompose: aten.tensordot(self, other, [-1], [-1])
  cases:
    - randn(2, 3, 4), randn(5, 4)
    - randn(3), randn()
