- op: aten::adaptive_max_pool2d(Tensor self, int[2] output_size) -> (Tensor, Tensor)
  rules:
    - decompose: adaptive_max_pool(self, for_each_axis(output_size, 2))
  cases:
    - randn(2, 3, 7, 7), [1, 1]
    - randn(1, 2, 4, 6), [2, 2]
    - randn(1, 3, 10, 9), [4, 5]
    - randn(2, 3, 4), [5, 4]
