- op: aten::conv_transpose1d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], SymInt[1] padding=[0], SymInt[1] output_padding=[0], SymInt groups=1, SymInt[1] dilation=[1]) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, true, output_padding, groups)
  cases:
    - randn(2, 3, 5), constant(randn(3, 2, 4)), constant(randn(2)), stride = [2], padding = [1]
    - randn(2, 4), constant(randn(2, 2, 3)), constant(randn(4)), stride = [3], output_padding = [2], groups = 2
    - randn(1, 2, 4), constant(randn(2, 2, 2)), constant(randn(2)), output_padding = [2], dilation = [3]
