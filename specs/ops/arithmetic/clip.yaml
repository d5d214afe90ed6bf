- op: aten::clip(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor
  rules:
    - decompose: aten.clamp(self, min, max)
  cases:
    - randn(6), -0.5, 0.25

- op: aten::clip.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor
  rules:
    - decompose: aten.clamp.Tensor(self, min, max)
  cases:
    - randn(2, 3), randn(3), randn(2, 1)
