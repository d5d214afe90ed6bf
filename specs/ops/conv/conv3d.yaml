- op: aten::conv3d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], SymInt[3] padding=[0, 0, 0], SymInt[3] dilation=[1, 1, 1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten.convolution(input, weight, bias, stride, padding, dilation, false, [0], groups)
  cases:
    - randn(1, 2, 4, 5, 6), constant(randn(3, 2, 2, 3, 3)), constant(randn(3)), stride = [1, 2, 2], padding = [0, 1, 1]
    - randn(4, 5, 4, 5), constant(randn(4, 2, 2, 2, 2)), dilation = [2, 1, 3], groups = 2
    - randn(2, 3, 3, 4, 4), constant(randn(3, 1, 3, 3, 3)), padding = [1, 1, 1], groups = 3

- op: aten::conv3d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], str padding="valid", SymInt[3] dilation=[1, 1, 1], SymInt groups=1) -> Tensor
  rules:
    - decompose: aten._convolution_mode(input, weight, bias, stride, padding, dilation, groups)
  cases:
    - randn(1, 2, 3, 4, 5), constant(randn(2, 2, 2, 3, 4)), padding = "same"
