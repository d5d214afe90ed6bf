- op: aten::softshrink(Tensor self, Scalar lambd=0.5) -> Tensor
  rules:
    - decompose: self - aten.clamp(self, -float(lambd), lambd)
  cases:
    - randn(8)
    - randn(8), 1
