- op: aten::convolution(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups) -> Tensor
  let:
    axes: rank(weight) - 2
    pads: on_both_sides(padding, axes)
  rules:
    - when: transposed
      decompose: |
        let filter = dilated_filter(as_filter(weight, [0, 1]), image_steps(for_each_axis(dilation, axes)));
        let steps = image_steps(for_each_axis(stride, axes));
        let extra = repeat(0, len(steps) - axes) + for_each_axis(output_padding, axes);
        spread_images(as_images(input, axes), filter, bias, steps, image_pads(pads), extra, groups)
          .from_images(axes, input)
    - decompose: convolve(input, weight, bias, stride, pads, dilation, groups)
  cases:
    - randn(1, 3, 6, 7), constant(randn(4, 3, 3, 2)), constant(randn(4)), [2, 1], [1, 0], [1, 2], false, [0, 0], 1
    - randn(2, 4, 5), constant(randn(4, 3, 3)), None, [2], [1], [1], true, [1], 2
    - randn(1, 2, 4, 4), randn(3, 2, 3, 3), randn(3), [1], [1], [1], false, [0], 1
    - randn(0, 2, 4, 4), constant(randn(3, 2, 3, 3)), None, [1, 1], [0, 0], [1, 1], false, [0, 0], 1

- fn: "spread_images(x: Tensor, filter: Tensor, bias: Tensor?, stride: [int], pads: [[int]], extra: [int], groups: int) -> Tensor"
  doc: The HTP's transposed convolution that suits the rank. In three dimensions, each group is one.
  released: true
  # The HTP refuses a whole stride of `extra` cells. Zero taps at the end of the filter give the same.
  body: |
    let is_native = rank(x) == 4 && enumerate(extra).all(|(at, cells)| cells < stride[at]);
    let zeros = extra.map(|cells| [0, if is_native { 0 } else { cells }]);
    let filter = qnn.Pad(filter, zeros + [[0, 0], [0, 0]], 0);
    let extra = if is_native { extra } else { repeat(0, len(extra)) };
    if rank(x) == 4 {
      qnn.TransposeConv2d(x, filter, bias, stride, pads, extra, groups)
    } else {
      let (inputs, outputs) = (size(x, 4) / groups, size(filter, 4));
      let results = (0..groups).map(|group| {
        let (start, end) = (group * inputs, (group + 1) * inputs);
        let offsets = bias.map(|all| part(all, 0, group * outputs, (group + 1) * outputs));
        qnn.TransposeConv3d(part(x, 4, start, end), part(filter, 3, start, end), offsets, stride, pads, extra)
      });
      join(results, 4)
    }
