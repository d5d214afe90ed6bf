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
