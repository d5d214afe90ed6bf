- op: aten::isfinite(Tensor self) -> Tensor
  rules:
    - decompose: "!(aten.isnan(self) | aten.isinf(self))"
  cases:
    - tensor([inf, -inf, nan, 0.0, 60000.0])
