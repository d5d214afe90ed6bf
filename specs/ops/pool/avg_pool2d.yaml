- op: aten::avg_pool2d(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Tensor
  rules:
    - decompose: avg_pool(self, for_each_axis(kernel_size, 2), stride, padding, ceil_mode, count_include_pad, divisor_override)
  cases:
    - randn(2, 3, 4, 6), [2]
    - rand(1, 3, 6, 8) + 0.5, [3, 3], stride = [2, 2], padding = [1, 1], ceil_mode = true
    - rand(2, 5, 6) + 0.5, [2, 3], stride = [2, 2], ceil_mode = true
    - rand(1, 2, 5, 6) + 0.5, [2, 4], stride = [2, 1], padding = [1, 2], count_include_pad = false
    - rand(1, 2, 6, 5) + 0.5, [3, 2], stride = [2, 2], padding = [1, 0], ceil_mode = true, divisor_override = 5
    - randint(-20, 20, [1, 2, 4, 5]), [3, 2], stride = [2, 2], padding = [1, 1], ceil_mode = true
    - rand(1, 3, 4, 5) + 0.5, [2560, 2560], ceil_mode = true
    - rand(1, 2, 3, 6) + 0.5, [8, 2], padding = [1, 1], ceil_mode = true
