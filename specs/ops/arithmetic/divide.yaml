- op: aten::divide.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: aten.div.Tensor(self, other)
  cases:
    - randn(2, 3), rand(3) + 0.5

- op: aten::divide.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.div.Scalar(self, other)
  cases:
    - randn(2, 3), 0.5

- op: aten::divide.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor
  rules:
    - decompose: aten.div.Tensor_mode(self, other, rounding_mode = rounding_mode)
  cases:
    - randint(-9, 9, [6]), tensor(2), rounding_mode = "floor"

- op: aten::divide.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor
  rules:
    - decompose: aten.div.Scalar_mode(self, other, rounding_mode = rounding_mode)
  cases:
    - randint(-9, 9, [6]), 2, rounding_mode = "trunc"
