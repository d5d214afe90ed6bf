- op: aten::eq.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: let (lhs, rhs) = comparable(self, other); lhs == rhs
  cases:
    - randn(2, 6).round(), randn(6).round()
    - tensor([-inf, 0.5, inf]), tensor([[-inf], [0.5], [inf]])
    - tensor([16777216, 16777217, -3]), tensor([[16777217], [-3]])
    - randbool(8), randbool(8)

- op: aten::eq.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - when: abs(float(other)) < 65504
      decompose: self == other
    - when: "!quantized && abs(float(other)) == inf"
      decompose: if other > 0 { aten.isposinf(self) } else { aten.isneginf(self) }
    - decompose: aten.eq.Tensor(self, other)
  cases:
    - randn(8).round(), 0
    - randint(-2, 3, [8]), 1
    - tensor([-inf, -60000.0, 0.0, inf]), -inf
    - tensor([-inf, 60000.0, inf]), inf
    - tensor([16777216, 16777217]), 16777217
