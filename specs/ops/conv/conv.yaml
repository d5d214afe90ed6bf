- op: aten::conv2d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], SymInt[2] padding=[0, 0], SymInt[2] dilation=[1, 1], SymInt groups=1) -> Tensor
  rules:
    - when: rank(input) == 3
      decompose: |
        let batch = aten.conv2d(reshape(input, [1] + shape(input)), weight, bias, stride, padding, dilation, groups);
        reshape(batch, shape(batch)[1..])
    - decompose: |
        let filter = qnn.Transpose(weight, [2, 3, 1, 0]);
        let pads = for_each_axis(padding, 2).map(|pad| [pad, pad]);
        qnn.Conv2d(channels_last(input), filter, bias, for_each_axis(stride, 2), pads, for_each_axis(dilation, 2), groups).channels_first()
  cases:
    - randn(1, 3, 8, 8), constant(randn(4, 3, 3, 3)), constant(randn(4)), stride = [2, 2], padding = [1, 1]
    - randn(2, 4, 7, 9), constant(randn(6, 2, 3, 2)), padding = [0, 2], dilation = [2, 1], groups = 2
    - randn(3, 5, 5), constant(randn(2, 3, 1, 1))
