- op: aten::reciprocal(Tensor self) -> Tensor
  rules:
    - decompose: 1 / self
  cases:
    - rand(2, 3) + 0.25
    - tensor([-4, 0, 1, 20000])
