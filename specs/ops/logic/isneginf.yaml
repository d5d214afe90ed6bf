- op: aten::isneginf(Tensor self) -> Tensor
  rules:
    - decompose: aten.isinf(self) & aten.lt.Scalar(self, 0)
  cases:
    - tensor([inf, -inf, 0.0, -60000.0])
