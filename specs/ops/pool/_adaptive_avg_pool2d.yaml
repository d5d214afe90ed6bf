- op: aten::_adaptive_avg_pool2d(Tensor self, SymInt[2] output_size) -> Tensor
  rules:
    - decompose: aten.adaptive_avg_pool2d(self, output_size)
  cases:
    - randn(1, 3, 10, 9), [4, 5]
