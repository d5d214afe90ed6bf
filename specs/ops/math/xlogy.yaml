- op: aten::xlogy.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: |
        let (x, y) = promoted_floats(self, other);
        choose(x == 0, 0, choose(y == 0, aten.sign(x) * -inf, x * aten.log(y)))
  cases:
    - randn(2, 3), rand(3) + 0.5
    - tensor([0.0, 0.0, 0.25, 2.0]), tensor([0, 3, 0, 5])
