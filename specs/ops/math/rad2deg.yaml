- op: aten::rad2deg(Tensor self) -> Tensor
  rules:
    - decompose: self * (180 / pi)
  cases:
    - randn(4)
