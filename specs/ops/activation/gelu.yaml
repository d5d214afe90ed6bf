- op: aten::gelu(Tensor self, *, str approximate="none") -> Tensor
  rules:
    - when: approximate == "tanh"
      decompose: qnn.TanhGelu(self)
    - decompose: qnn.Gelu(self)
  cases:
    - randn(4, 4) * 2
    - randn(4, 4) * 2, approximate = "tanh"
    - tensor([-300.0, 0.0, 300.0])
    - randn(2, 1, 2, 3, 2)
