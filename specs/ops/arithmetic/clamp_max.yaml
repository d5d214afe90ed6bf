- op: aten::clamp_max(Tensor self, Scalar max) -> Tensor
  rules:
    - decompose: aten.clamp(self, max = max)
  cases:
    - randn(6), 0.25
    - randint(-9, 9, [6]), 1

- op: aten::clamp_max.Tensor(Tensor self, Tensor max) -> Tensor
  rules:
    - decompose: aten.minimum(self, max)
  cases:
    - randn(2, 3), randn(3)
