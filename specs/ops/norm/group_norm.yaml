- op: aten::group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None, float eps=1.0000000000000001e-05, bool cudnn_enabled=True) -> Tensor
  ignore:
    cudnn_enabled: selects a kernel
  rules:
    - decompose: normalize_groups(channels_last(input), weight, bias, eps, num_groups).channels_first()
  cases:
    - randn(2, 6, 3, 4) + 1, 2, constant(randn(6)), constant(randn(6))
    - randn(2, 4, 5) * 300, 1
    - randn(3, 8), 2, randn(8), eps = 0.25
    - randn(1, 4, 2, 3, 2), 4, bias = randn(4)
    - randn(0, 4, 3), 2
