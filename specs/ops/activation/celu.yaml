- op: aten::celu(Tensor self, Scalar alpha=1.) -> Tensor
  rules:
    - decompose: aten.elu(self, alpha, input_scale = 1 / float(alpha))
  cases:
    - randn(8)
    - randn(8) * 2, alpha = 2.5
