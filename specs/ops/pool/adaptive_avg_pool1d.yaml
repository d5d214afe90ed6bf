- op: aten::adaptive_avg_pool1d(Tensor self, int[1] output_size) -> Tensor
  rules:
    - decompose: adaptive_avg_pool(self, output_size)
  cases:
    - randn(2, 3, 7), [1]
    - randn(3, 8), [4]
    - randn(2, 3, 7), [3]
