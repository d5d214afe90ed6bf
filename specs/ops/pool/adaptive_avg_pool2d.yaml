- op: aten::adaptive_avg_pool2d(Tensor self, SymInt[2] output_size) -> Tensor
  rules:
    - decompose: adaptive_avg_pool(self, for_each_axis(output_size, 2))
  cases:
    - randn(2, 3, 7, 7), [1, 1]
    - randn(1, 2, 4, 6), [2, 2]
    - randn(1, 3, 10, 9), [4, 5]
    - randn(2, 3, 4), [5, 4]
    - randn(1, 2, 3, 3), [0, 2]
