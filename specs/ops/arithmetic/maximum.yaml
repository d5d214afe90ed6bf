- op: aten::maximum(Tensor self, Tensor other) -> Tensor
  rules:
    # The HTP selects at a higher rank than it takes maxima.
    - when: max(rank(self), rank(other)) > 4
      decompose: choose(aten.lt.Tensor(self, other), other, self)
    - decompose: let (lhs, rhs) = promoted(self, other); qnn.ElementWiseMaximum(lhs, rhs)
  cases:
    - randn(2, 3), randn(3)
    - randint(-9, 9, [4]), randn()
    - randbool(6), randbool(6)
    - randn(2, 1, 2, 3, 2), randn(2, 2, 1, 2)
