- fn: "diagonal_numbers(height: int, width: int) -> Tensor"
  doc: For each element of a matrix, how far it lies above the main diagonal.
  body: vector(0..width) - reshape(vector(0..height), [height, 1])

- fn: "window_counts(area: [int], kernel: [int], dilation: [int], stride: [int]) -> [int]"
  doc: How many windows fit along each axis of an image that is padded already.
  local: true
  released: true
  body: enumerate(window_spans(kernel, dilation)).map(|(axis, span)| (area[axis] - span) / stride[axis] + 1)

- fn: "column_places(area: [int], kernel: [int], dilation: [int], stride: [int]) -> Tensor"
  doc: The pixel of a padded image that each tap reads in each window, as [taps, windows].
  body: |
    let steps = [dilation[0] * area[1], dilation[1], stride[0] * area[1], stride[1]];
    let places = strided_places(kernel + window_counts(area, kernel, dilation, stride), steps, 0);
    reshape(vector(places), [product(kernel), -1])
