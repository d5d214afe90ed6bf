- op: aten::isposinf(Tensor self) -> Tensor
  rules:
    - decompose: aten.isinf(self) & aten.gt.Scalar(self, 0)
  cases:
    - tensor([inf, -inf, 0.0, 60000.0])
