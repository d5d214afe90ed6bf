- op: aten::max_pool1d_with_indices(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], int[1] dilation=[1], bool ceil_mode=False) -> (Tensor, Tensor)
  rules:
    - decompose: max_pool(self, kernel_size, stride, padding, dilation, ceil_mode)
  cases:
    - randn(2, 3, 8), [3], stride = [2], padding = [1], ceil_mode = true
