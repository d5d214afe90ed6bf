- op: aten::im2col(Tensor self, int[2] kernel_size, int[2] dilation, int[2] padding, int[2] stride) -> Tensor
  let:
    padded: aten.constant_pad_nd(self, [padding[-1], padding[-1], padding[0], padding[0]])
    area: shape(padded)[-2..]
    places: column_places(area, for_each_axis(kernel_size, 2), for_each_axis(dilation, 2), for_each_axis(stride, 2))
    columns: pick_slices(reshape(padded, [-1, product(area)]), 1, places)
  rules:
    - decompose: reshape(columns, shape(self)[..-3] + [size(self, -3) * size(places, 0), size(places, 1)])
  cases:
    - randn(2, 3, 5, 6), [2, 3], [2, 1], [1, 0], [1, 2]
    - randn(2, 4, 4), [2, 2], [1, 1], [0, 0], [2, 2]
