- op: aten::selu(Tensor self) -> Tensor
  rules:
    - decompose: aten.elu(self, 1.6732632423543772, 1.0507009873554805)
  cases:
    - randn(4, 4) * 2
