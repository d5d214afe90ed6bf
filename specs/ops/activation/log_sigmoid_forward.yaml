- op: aten::log_sigmoid_forward(Tensor self) -> (Tensor output, Tensor buffer)
  rules:
    - decompose: (aten.log_sigmoid(self), aten.exp(-aten.abs(self)))
  cases:
    - randn(2, 3)
