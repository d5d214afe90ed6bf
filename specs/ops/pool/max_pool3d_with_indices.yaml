- op: aten::max_pool3d_with_indices(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, int[3] dilation=1, bool ceil_mode=False) -> (Tensor, Tensor)
  rules:
    - decompose: max_pool(self, for_each_axis(kernel_size, 3), stride, padding, dilation, ceil_mode)
  cases:
    - randn(1, 2, 4, 5, 4), [2, 3, 2], stride = [2, 2, 1], padding = [1, 1, 0]
