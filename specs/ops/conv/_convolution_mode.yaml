- op: aten::_convolution_mode(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, str padding, SymInt[] dilation, SymInt groups) -> Tensor
  let:
    axes: rank(weight) - 2
  rules:
    - when: padding == "same"
      decompose: |
        let spans = window_spans(shape(weight)[2..], for_each_axis(dilation, axes));
        convolve(input, weight, bias, stride, spans.map(|span| [(span - 1) / 2, span / 2]), dilation, groups)
    - decompose: convolve(input, weight, bias, stride, on_both_sides([0], axes), dilation, groups)
  cases:
    - randn(1, 2, 5, 6), constant(randn(3, 2, 2, 4)), None, [1, 1], "same", [3, 1], 1
    - randn(1, 2, 7), constant(randn(3, 2, 3)), None, [2], "valid", [1], 1
