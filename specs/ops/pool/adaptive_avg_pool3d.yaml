- op: aten::adaptive_avg_pool3d(Tensor self, SymInt[3] output_size) -> Tensor
  rules:
    - decompose: adaptive_avg_pool(self, for_each_axis(output_size, 3))
  cases:
    - randn(1, 2, 3, 4, 5), [1, 1, 1]
    - randn(2, 4, 4, 6), [2, 1, 3]
    - randn(1, 2, 5, 4, 3), [3, 3, 2]
