- op: aten::conv_transpose2d.input(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], SymInt[2] padding=[0, 0], SymInt[2] output_padding=[0, 0], SymInt groups=1, SymInt[2] dilation=[1, 1]) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, true, output_padding, groups)
  cases:
    - randn(1, 3, 4, 5), constant(randn(3, 2, 3, 3)), constant(randn(2)), stride = [2, 2], padding = [1, 1], output_padding = [1, 1]
    - randn(1, 3, 6, 9), constant(randn(3, 5, 3, 2)), padding = [1, 0], dilation = [2, 3]
    - randn(4, 3, 3), constant(randn(4, 1, 2, 2)), stride = [2, 2], groups = 4
    - randn(2, 2, 4, 4), constant(randn(2, 3, 1, 2)), constant(randn(3)), stride = [3, 2], padding = [2, 0], output_padding = [0, 1]
    - randn(2, 4, 4, 4), randn(4, 2, 4, 5), randn(4), stride = [3, 2], padding = [1, 2], output_padding = [2, 3], groups = 2, dilation = [4, 4]
