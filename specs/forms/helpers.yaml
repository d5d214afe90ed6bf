- fn: "pointwise(x: Tensor, filter: Tensor, bias: Tensor?) -> Tensor"
  doc: A convolution with no stride, padding or dilation.
  local: true
  body: qnn.Conv2d(x, filter, bias, [1, 1], repeat([0, 0], 2), [1, 1])

- fn: "linear_by_convolution(x: Tensor, weights: Tensor, bias: Tensor?) -> Tensor"
  doc: A FullyConnected, whose rows are those of one image.
  body: |
    let filter = reshape(transposed_matrices(weights), [1, 1, size(x, -1), -1]);
    pointwise(reshape(x, [1, 1, -1, size(x, -1)]), filter, bias)

- fn: "sum_of(terms: [Tensor]) -> Tensor"
  doc: The sum of one or more tensors.
  body: terms[1..].fold(terms[0], |total, term| qnn.ElementWiseAdd(total, term))

- fn: "padded_by_joining(x: Tensor, pads: [[int]], value: Scalar) -> Tensor"
  doc: A Pad, as a concatenation on each axis.
  body: |
    padded_axes(pads).fold(x, |inner, axis| {
      let sides = pads[axis].map(|amount| full(shape(inner).replace(axis, amount), value, dtype(x)));
      qnn.Concat([sides[0], inner, sides[1]], axis)
    })

- fn: "splits_into_blocks(planes: Tensor, stride: [int]) -> bool"
  doc: Whether an image with a few channels, which come first, divides into squares of a stride.
  body: |
    stride[0] > 1 && stride[0] == stride[1] && size(planes, 1) <= 4 && numel(planes) > 0
      && shape(planes)[2..].all(|length| length % stride[0] == 0)

- fn: "convolution_of_blocks(planes: Tensor, filter: Tensor, bias: Tensor?, side: int, pads: [[int]], by_planes: bool) -> Tensor"
  doc: |
    A convolution with a stride of `side` as one with none, whose channels are the squares of an image
    that `splits_into_blocks`. Whole rows are moved first, or with `by_planes`, strips of `side` rows.
  body: |
    let (batch, channels, strips, width) = (size(planes, 0), size(planes, 1), size(planes, 2) / side, size(planes, 3));
    let rows = if by_planes { reshape(planes, [batch, channels, strips, -1]) } else { planes };
    let stacked = reshape(swap_axes(rows, 1, 2), [batch, strips, -1, width]);
    let blocks = reshape(swap_axes(stacked, 2, 3), [batch, strips, width / side, -1]);
    // Zero taps align the filter with the squares.
    let zeros = (0..2).map(|axis| [-pads[axis][0] % side, (pads[axis][0] - size(filter, axis)) % side]);
    let aligned = qnn.Pad(filter, zeros + repeat([0, 0], 2));
    let taps = shape(aligned)[..2].map(|length| length / side);
    let split = reshape(aligned, [taps[0], side, taps[1], side, channels, -1]);
    let order = if by_planes { [0, 2, 3, 4, 1, 5] } else { [0, 2, 3, 1, 4, 5] };
    let block_pads = (0..2).map(|axis| [pads[axis][0] + zeros[axis][0], pads[axis][1] + zeros[axis][1]].map(|pad| pad / side));
    qnn.Conv2d(blocks, reshape(qnn.Transpose(split, order), taps + [size(blocks, 3), -1]), bias, [1, 1], block_pads, [1, 1])

- fn: "gathered_in_pieces(table: Tensor, indices: Tensor) -> Tensor"
  doc: Rows of a matrix, which is read in pieces of 32 elements. The HTP then leaves it in main memory.
  body: reshape(qnn.Gather(reshape(table, [size(table, 0), -1, 32]), indices, 0), [-1, size(table, 1)])
