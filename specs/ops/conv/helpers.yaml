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
  local: true
  released: true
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
  local: true
  released: true
  body: |
    if rank(x) == 5 {
      qnn.Conv3d(x, filter, bias, stride, pads, dilation, groups)
    } else if groups > 1 && groups == size(x, -1) {
      qnn.DepthWiseConv2d(x, filter, bias, stride, pads, dilation)
    } else {
      qnn.Conv2d(x, filter, bias, stride, pads, dilation, groups)
    }

- record: "Convolution(x: Tensor, filter: Tensor, stride: [int], pads: [[int]], dilation: [int])"
  doc: In the HTP's layout, with `[before, after]` padding for each axis.
  local: true

- fn: "without_idle_taps(conv: Convolution) -> Convolution"
  doc: It without the taps that only read padding. On V68, those corrupt the results of a whole model.
  local: true
  body: |
    let axes = 0..len(conv.pads);
    let idle = axes.map(|at| {
      idle_taps(size(conv.x, at + 1), size(conv.filter, at), conv.stride[at], conv.pads[at], conv.dilation[at])
    });
    let filter = trimmed(conv.filter, idle + [[0, 0], [0, 0]]);
    // What is left of the padding. Below zero, it is a part of the input that no tap reads.
    let margins = axes.map(|at| zip(conv.pads[at], idle[at]).map(|(pad, taps)| pad - taps * conv.dilation[at]));
    let unread = margins.map(|margin| margin.map(|amount| max(-amount, 0)));
    Convolution(
      x = trimmed(conv.x, [[0, 0]] + unread + [[0, 0]]),
      filter = filter,
      stride = conv.stride,
      pads = margins.map(|margin| margin.map(|amount| max(amount, 0))),
      dilation = axes.map(|at| if size(filter, at) == 1 { 1 } else { conv.dilation[at] }),
    )

- fn: "convolve(input: Tensor, weight: Tensor, bias: Tensor?, stride: [int], pads: [[int]], dilation: [int], groups: int) -> Tensor"
  doc: PyTorch's convolution, with `[before, after]` padding for each axis.
  body: |
    let axes = rank(weight) - 2;
    let conv = without_idle_taps(Convolution(
      x = as_images(input, axes),
      filter = as_filter(weight, [1, 0]),
      stride = image_steps(for_each_axis(stride, axes)),
      pads = image_pads(pads),
      dilation = image_steps(for_each_axis(dilation, axes)),
    ));
    convolve_images(conv.x, conv.filter, bias, conv.stride, conv.pads, conv.dilation, groups).from_images(axes, input)
