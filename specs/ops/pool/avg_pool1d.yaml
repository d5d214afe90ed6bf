- op: aten::avg_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], bool ceil_mode=False, bool count_include_pad=True) -> Tensor
  rules:
    - decompose: avg_pool(self, kernel_size, stride, padding, ceil_mode, count_include_pad, None)
  cases:
    - randn(2, 3, 9), [3], stride = [2], padding = [1]
    - rand(3, 8) + 1, [3], stride = [2], padding = [1], ceil_mode = true, count_include_pad = false
