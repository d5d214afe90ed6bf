- op: aten::max_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], int[1] dilation=[1], bool ceil_mode=False) -> Tensor
  rules:
    - decompose: aten.max_pool1d_with_indices(self, kernel_size, stride, padding, dilation, ceil_mode).0
  cases:
    - randn(2, 3, 9), [3], stride = [2], padding = [1]
    - -rand(3, 8) - 0.5, [3], stride = [2], ceil_mode = true
    - randn(1, 2, 9), [2], stride = [1], padding = [1], dilation = [3]
