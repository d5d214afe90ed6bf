- op: aten::frac(Tensor self) -> Tensor
  rules:
    - decompose: self - aten.trunc(self)
  cases:
    - randn(8) * 4
