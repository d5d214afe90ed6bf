- op: aten::adaptive_max_pool3d(Tensor self, int[3] output_size) -> (Tensor, Tensor)
  rules:
    - decompose: adaptive_max_pool(self, for_each_axis(output_size, 3))
  cases:
    - randn(1, 2, 3, 4, 5), [1, 1, 1]
    - randn(2, 4, 4, 6), [2, 1, 3]
    - randn(1, 2, 5, 4, 3), [3, 3, 2]
