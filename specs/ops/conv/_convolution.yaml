- op: aten::_convolution(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups, bool benchmark, bool deterministic, bool cudnn_enabled, bool allow_tf32) -> Tensor
  ignore:
    benchmark, deterministic, cudnn_enabled, allow_tf32: select a kernel
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, transposed, output_padding, groups)
  cases:
    - randn(1, 2, 5, 5), constant(randn(3, 2, 3, 3)), None, [1, 1], [1, 1], [1, 1], false, [0, 0], 1, false, false, true, true
