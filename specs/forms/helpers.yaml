- fn: "pointwise(x: Tensor, filter: Tensor, bias: Tensor?) -> Tensor"
  doc: A convolution with no stride, padding or dilation.
  body: qnn.Conv2d(x, filter, bias, [1, 1], repeat([0, 0], 2), [1, 1])

- fn: "linear_by_convolution(x: Tensor, weights: Tensor, bias: Tensor?) -> Tensor"
  doc: A FullyConnected, whose rows are those of one image.
  body: |
    let filter = reshape(transposed_matrices(weights), [1, 1, size(x, -1), -1]);
    pointwise(reshape(x, [1, 1, -1, size(x, -1)]), filter, bias)

- fn: "sum_of(terms: [Tensor]) -> Tensor"
  doc: The sum of one or more tensors.
  body: terms[1..].fold(terms[0], |total, term| qnn.ElementWiseAdd(total, term))

- fn: "group_part(x: Tensor, group: int, groups: int) -> Tensor"
  doc: One of so many equal parts of the last axis.
  body: let width = size(x, -1) / groups; part(x, rank(x) - 1, group * width, (group + 1) * width)

- fn: "dense_filter(filter: Tensor, groups: int) -> Tensor"
  doc: The filter of a grouped convolution, with zeros for the channels of the other groups.
  body: |
    let (inputs, outputs) = (size(filter, 2), size(filter, 3) / groups);
    let of_input = reshape(vector((0..inputs * groups).map(|at| at / inputs)), [-1, 1]);
    let of_output = vector((0..size(filter, 3)).map(|at| at / outputs));
    choose(of_input == of_output, qnn.Tile(filter, [1, 1, groups, 1]), 0.0)

- fn: "every_nth(x: Tensor, stride: [int]) -> Tensor"
  doc: A channels-last tensor with a stride on each inner axis.
  body: qnn.StridedSlice(x, zip(shape(x), [1] + stride + [1]).map(|(length, step)| [0, length, step]))

- fn: "padded_by_joining(x: Tensor, pads: [[int]], value: Scalar) -> Tensor"
  doc: A Pad, as a concatenation on each axis.
  body: |
    padded_axes(pads).fold(x, |inner, axis| {
      let sides = pads[axis].map(|amount| full(shape(inner).replace(axis, amount), value, dtype(x)));
      qnn.Concat([sides[0], inner, sides[1]], axis)
    })

- fn: "transposed_by_gathering(x: Tensor, perm: [int]) -> Tensor"
  doc: A Transpose, as a gather of each element.
  body: |
    let places = qnn.Transpose(qnn.Reshape(vector(0..numel(x)), shape(x)), perm);
    qnn.Reshape(qnn.Gather(reshape(x, [-1]), reshape(places, [-1]), 0), shape(places))
