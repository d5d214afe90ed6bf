- op: aten::avg_pool3d(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Tensor
  rules:
    - decompose: avg_pool(self, for_each_axis(kernel_size, 3), stride, padding, ceil_mode, count_include_pad, divisor_override)
  cases:
    - randn(1, 2, 4, 4, 6), [2]
    - rand(2, 4, 5, 6) + 0.5, [3, 2, 3], stride = [2, 2, 2], padding = [1, 0, 1], ceil_mode = true
    - rand(2, 2, 4, 5, 4) + 0.5, [3, 3, 2], stride = [2, 1, 2], padding = [1, 1, 1], ceil_mode = true, count_include_pad = false
    - randn(1, 2, 3, 4, 4), [2, 2, 2], divisor_override = 3
