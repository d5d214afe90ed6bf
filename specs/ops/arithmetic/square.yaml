- op: aten::square(Tensor self) -> Tensor
  rules:
    - decompose: aten.pow.Tensor_Scalar(self, 2)
  cases:
    - randn(2, 3)
    - randint(-999, 999, [4])
    - randbool(4)
