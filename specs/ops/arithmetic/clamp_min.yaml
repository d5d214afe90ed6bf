- op: aten::clamp_min(Tensor self, Scalar min) -> Tensor
  rules:
    - decompose: aten.clamp(self, min = min)
  cases:
    - randn(6), 0.25
    - randint(-9, 9, [6]), 1

- op: aten::clamp_min.Tensor(Tensor self, Tensor min) -> Tensor
  rules:
    - decompose: aten.maximum(self, min)
  cases:
    - randn(2, 3), randn(3)
