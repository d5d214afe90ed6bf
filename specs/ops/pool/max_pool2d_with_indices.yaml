- op: aten::max_pool2d_with_indices(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False) -> (Tensor, Tensor)
  rules:
    - decompose: max_pool(self, for_each_axis(kernel_size, 2), stride, padding, dilation, ceil_mode)
  cases:
    - -rand(2, 2, 5, 6), [3, 3], stride = [2, 2], padding = [1, 1]
    - randn(2, 6, 7).round(), [2, 3], stride = [1, 2], padding = [1, 1], dilation = [2, 1], ceil_mode = true
    - randint(-3, 3, [1, 2, 4, 4]), [2, 2]
    - randn(0, 2, 4, 4), [2, 2]
