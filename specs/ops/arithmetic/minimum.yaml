- op: aten::minimum(Tensor self, Tensor other) -> Tensor
  rules:
    # The HTP selects at a higher rank than it takes minima.
    - when: max(rank(self), rank(other)) > 4
      decompose: choose(aten.gt.Tensor(self, other), other, self)
    - decompose: let (lhs, rhs) = promoted(self, other); qnn.ElementWiseMinimum(lhs, rhs)
  cases:
    - randn(2, 1, 2, 3, 2), randn(2, 2, 1, 2)
    - randn(2, 3), randn(3)
    - randint(-9, 9, [4]), randint(-9, 9, [2, 1])
    - randbool(6), randbool(6)
