- op: aten::deg2rad(Tensor self) -> Tensor
  rules:
    - decompose: self * (pi / 180)
  cases:
    - randn(4) * 90
    - randint(360, [4])
