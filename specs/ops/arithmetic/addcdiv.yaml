- op: aten::addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor
  rules:
    - decompose: aten.add.Tensor(self, tensor1 / tensor2, alpha = value)
  cases:
    - randn(2, 3), randn(3), rand(2, 1) + 0.5, value = -0.5
