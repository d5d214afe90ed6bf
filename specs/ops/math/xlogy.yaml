- op: aten::xlogy.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: |
        let (x, y) = promoted_floats(self, other);
        choose(x == 0, 0, choose(y == 0, aten.sign(x) * -inf, x * aten.log(y)))
  cases:
    - randn(2, 3), rand(3) + 0.5
    - tensor([0.0, 0.0, 0.25, 2.0]), tensor([0, 3, 0, 5])

- op: aten::xlogy.Scalar_Other(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.xlogy.Tensor(self, other)
  cases:
    - randn(2, 3), 3

- op: aten::xlogy.Scalar_Self(Scalar self, Tensor other) -> Tensor
  rules:
    - decompose: aten.xlogy.Tensor(self, other)
  cases:
    - 2, rand(2, 3) + 0.5
