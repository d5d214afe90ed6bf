- op: aten::reciprocal(Tensor self) -> Tensor
  rules:
    - decompose: 1 / self
  imprecise:
    w8a8, w16a16: an input of a very wide range loses its small values, where the result changes most
  cases:
    - rand(2, 3) + 0.25
    - tensor([-4, 0, 1, 20000])
