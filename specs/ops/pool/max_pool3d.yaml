- op: aten::max_pool3d(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, int[3] dilation=1, bool ceil_mode=False) -> Tensor
  rules:
    - decompose: aten.max_pool3d_with_indices(self, kernel_size, stride, padding, dilation, ceil_mode).0
  cases:
    - -rand(1, 2, 4, 5, 6) - 0.5, [2, 3, 3], stride = [2, 2, 2], padding = [1, 1, 0], ceil_mode = true
    - randn(2, 5, 4, 5), [2, 2, 2], stride = [1, 2, 1], dilation = [2, 1, 2]
