- op: aten::_prelu_kernel(Tensor self, Tensor weight) -> Tensor
  rules:
    - decompose: qnn.Prelu(self, weight)
  cases:
    - randn(2, 3, 4), constant(randn(1, 3, 1))
