- op: aten::relu6(Tensor self) -> Tensor
  rules:
    - decompose: aten.hardtanh(self, 0, 6)
  cases:
    - randn(4, 4) * 5
