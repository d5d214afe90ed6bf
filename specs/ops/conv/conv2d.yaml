- op: aten::conv2d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], SymInt[2] padding=[0, 0], SymInt[2] dilation=[1, 1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, false, [0], groups)
  cases:
    - randn(1, 3, 8, 8), constant(randn(4, 3, 3, 3)), constant(randn(4)), stride = [2, 2], padding = [1, 1]
    - randn(2, 4, 7, 9), constant(randn(6, 2, 3, 2)), padding = [0, 2], dilation = [2, 1], groups = 2
    - randn(3, 5, 5), constant(randn(2, 3, 1, 1))
    - randn(1, 3, 6, 6), constant(randn(6, 1, 3, 3)), constant(randn(6)), stride = [2, 2], padding = [1, 1], groups = 3
    - randn(1, 2, 4, 8), constant(randn(3, 2, 3, 3)), padding = [6, 6], dilation = [6, 6]
    - randn(1, 2, 7, 5), constant(randn(3, 2, 3, 2)), padding = [3, 4], dilation = [6, 1]
    - randn(1, 2, 3, 3), constant(randn(3, 2, 1, 1)), constant(randn(3)), stride = [2, 3], padding = [2, 1]

- op: aten::conv2d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], str padding="valid", SymInt[2] dilation=[1, 1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten._convolution_mode(input, weight, bias, stride, padding, dilation, groups)
  cases:
    - randn(2, 5, 6), constant(randn(2, 1, 2, 3)), constant(randn(2)), padding = "same", dilation = [1, 2], groups = 2
    - randn(1, 2, 5, 6), constant(randn(3, 2, 2, 3)), stride = [2, 2], padding = "valid"
