- op: aten::addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor
  rules:
    - decompose: aten.add.Tensor(self, tensor1 * tensor2, alpha = value)
  cases:
    - randn(2, 3), randn(3), randn(2, 1)
    - randn(4), randn(4), randn(4), value = -0.5
    - randint(9, [4]), randint(9, [4]), randint(9, [4]), value = 3
