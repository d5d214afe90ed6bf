- op: aten::conv1d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], SymInt[1] padding=[0], SymInt[1] dilation=[1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, false, [0], groups)
  cases:
    - randn(2, 3, 9), constant(randn(4, 3, 3)), constant(randn(4)), stride = [2], padding = [1]
    - randn(4, 10), constant(randn(4, 1, 3)), padding = [4], dilation = [2], groups = 4
    - aten.conv1d(randn(1, 2, 8), constant(randn(3, 2, 3))), constant(randn(2, 3, 1))

- op: aten::conv1d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], str padding="valid", SymInt[1] dilation=[1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten._convolution_mode(input, weight, bias, stride, padding, dilation, groups)
  cases:
    - randn(1, 2, 7), constant(randn(3, 2, 4)), padding = "same"
