# The HTP's layout, for convolutions, pools and resizes over 1 to 3 axes.

- fn: "as_images(x: Tensor, axes: int) -> Tensor"
  doc: It with a batch, and channels last. A signal of one axis becomes an image of one row.
  # The transpose comes before the reshape, so that it cancels with the op before.
  body: |
    let last = channels_last(qnn.Reshape(x, repeat(1, axes + 2 - rank(x)) + shape(x)));
    if axes == 1 { qnn.Reshape(last, shape(last).insert(1, 1)) } else { last }

- fn: "from_images(images: Tensor, axes: int, like: Tensor) -> Tensor"
  doc: Undoes `as_images(like, axes)`.
  body: |
    let last = if axes == 1 { qnn.Reshape(images, shape(images).remove(1)) } else { images };
    let first = channels_first(last);
    qnn.Reshape(first, shape(first)[rank(first) - rank(like)..])

- fn: "image_steps(steps: [int]) -> [int]"
  doc: Sizes, strides or dilations for the result of `as_images`.
  body: if len(steps) == 1 { [1] + steps } else { steps }

- fn: "image_pads(pads: [[int]]) -> [[int]]"
  doc: Padding for the result of `as_images`.
  body: if len(pads) == 1 { [[0, 0]] + pads } else { pads }

- fn: "on_both_sides(padding: [int], axes: int) -> [[int]]"
  doc: PyTorch's `padding` as `[before, after]` for each axis.
  body: for_each_axis(padding, axes).map(|pad| [pad, pad])

# Convolutions

- fn: "as_filter(weight: Tensor, channels: [int]) -> Tensor"
  doc: A weight with its taps first, as for `as_images`, and then its two channel axes in this order.
  body: |
    let filter = qnn.Transpose(weight, (2..rank(weight)) + channels);
    qnn.Reshape(filter, image_steps(shape(filter)[..-2]) + shape(filter)[-2..])

- fn: "idle_taps(length: int, taps: int, stride: int, pad: [int], dilation: int) -> [int]"
  doc: How many taps at each end of a dilated kernel only ever read padding. Some tap always stays.
  body: |
    let travel = (length + sum(pad) - (taps - 1) * dilation - 1) / stride * stride;
    let before = (0..taps).filter(|tap| tap * dilation + travel < pad[0]).len();
    let after = (0..taps).filter(|tap| tap * dilation >= pad[0] + length).len();
    if dilation > 1 && before + after < taps { [before, after] } else { [0, 0] }

- fn: "trimmed(x: Tensor, cuts: [[int]]) -> Tensor"
  doc: It without `[before, after]` indices of each axis.
  body: qnn.StridedSlice(x, zip(cuts, shape(x)).map(|(cut, length)| [cut[0], length - cut[1], 1]))

- fn: "convolve_images(x: Tensor, filter: Tensor, bias: Tensor?, stride: [int], pads: [[int]], dilation: [int], groups: int) -> Tensor"
  doc: The HTP's convolution that suits the rank and the groups.
  body: |
    if rank(x) == 5 {
      qnn.Conv3d(x, filter, bias, stride, pads, dilation, groups)
    } else if groups > 1 && groups == size(x, -1) {
      qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
    } else {
      qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
    }

- fn: "convolve(input: Tensor, weight: Tensor, bias: Tensor?, stride: [int], pads: [[int]], dilation: [int], groups: int) -> Tensor"
  doc: PyTorch's convolution, with `[before, after]` padding for each axis.
  # Idle taps are dropped: on V68, they corrupt the results of a whole model.
  body: |
    let axes = rank(weight) - 2;
    let (x, filter, pads) = (as_images(input, axes), as_filter(weight, [1, 0]), image_pads(pads));
    let stride = image_steps(for_each_axis(stride, axes));
    let dilation = image_steps(for_each_axis(dilation, axes));
    let idle = enumerate(pads).map(|(at, pad)| {
      idle_taps(size(x, at + 1), size(filter, at), stride[at], pad, dilation[at])
    });
    let filter = trimmed(filter, idle + [[0, 0], [0, 0]]);
    let margins = enumerate(pads).map(|(at, pad)| {
      zip(pad, idle[at]).map(|(amount, taps)| amount - taps * dilation[at])
    });
    let unread = margins.map(|margin| margin.map(|amount| max(-amount, 0)));
    let pads = margins.map(|margin| margin.map(|amount| max(amount, 0)));
    let dilation = enumerate(dilation).map(|(at, step)| if size(filter, at) == 1 { 1 } else { step });
    convolve_images(trimmed(x, [[0, 0]] + unread + [[0, 0]]), filter, bias, stride, pads, dilation, groups)
      .from_images(axes, input)

- fn: "spread_images(x: Tensor, filter: Tensor, bias: Tensor?, stride: [int], pads: [[int]], extra: [int], groups: int) -> Tensor"
  doc: The HTP's transposed convolution that suits the rank. In three dimensions, each group is one.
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
