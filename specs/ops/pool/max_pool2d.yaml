- op: aten::max_pool2d(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False) -> Tensor
  rules:
    - decompose: aten.max_pool2d_with_indices(self, kernel_size, stride, padding, dilation, ceil_mode).0
  cases:
    - -rand(1, 4, 7, 9) - 0.5, [3, 3], stride = [2, 2], padding = [1, 1]
    - randn(2, 3, 4, 6), [2]
    - -rand(2, 6, 5) - 0.5, [3, 2], stride = [2, 2], padding = [1, 1], ceil_mode = true
    - -rand(1, 2, 6, 8) - 0.5, [3, 3], stride = [2, 2], padding = [1, 1], ceil_mode = true
    - -rand(1, 2, 7, 8), [2, 3], stride = [1, 2], padding = [1, 1], dilation = [2, 2], ceil_mode = true
    - randint(-9, 9, [1, 2, 4, 5]), [2, 2], padding = [1, 0]
    - { args: "randn(1, 1, 1, 1), [2, 2], padding = [1, 1], dilation = [2, 2]", rejects: only padding }
