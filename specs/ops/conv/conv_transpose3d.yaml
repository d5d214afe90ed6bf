- op: aten::conv_transpose3d.input(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], SymInt[3] padding=[0, 0, 0], SymInt[3] output_padding=[0, 0, 0], SymInt groups=1, SymInt[3] dilation=[1, 1, 1]) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, true, output_padding, groups)
  cases:
    - randn(1, 2, 3, 3, 4), constant(randn(2, 3, 2, 2, 2)), constant(randn(3)), stride = [2, 2, 2]
    - randn(4, 3, 3, 3), constant(randn(4, 1, 3, 2, 3)), constant(randn(2)), stride = [2, 1, 2], padding = [1, 0, 1], output_padding = [1, 0, 0], groups = 2
    - randn(2, 2, 2, 3, 3), constant(randn(2, 2, 2, 2, 2)), constant(randn(2)), stride = [2, 2, 2], padding = [1, 1, 1], output_padding = [1, 2, 1], dilation = [2, 3, 1]
