- op: aten::hardswish(Tensor self) -> Tensor
  rules:
    - decompose: qnn.HardSwish(self)
  cases:
    - randn(4, 4) * 3
    - randn(2, 1, 2, 3, 2)
