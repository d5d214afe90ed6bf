- op: aten::leaky_relu(Tensor self, Scalar negative_slope=0.01) -> Tensor
  rules:
    - decompose: qnn.Prelu(self, number_as(self, negative_slope))
  cases:
    - randn(4, 4)
    - randn(1, 3, 2, 4), 0.2
    - randn(8), -1.5
    - tensor(-2.0), 3
