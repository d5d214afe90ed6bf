- op: aten::_adaptive_avg_pool3d(Tensor self, SymInt[3] output_size) -> Tensor
  rules:
    - decompose: aten.adaptive_avg_pool3d(self, output_size)
  cases:
    - randn(1, 2, 5, 4, 3), [3, 3, 2]
