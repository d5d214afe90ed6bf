- op: aten::elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1) -> Tensor
  rules:
    - when: input_scale == 1
      decompose: scaled(qnn.Elu(self, float(alpha)), scale)
    - decompose: scaled(choose(self > 0, self, scaled(aten.expm1(self * input_scale), alpha)), scale)
  cases:
    - randn(4, 4) * 2
    - randn(8), alpha = 0.5, scale = 2
    - randn(8), alpha = 1.5, scale = 0.5, input_scale = -0.5
