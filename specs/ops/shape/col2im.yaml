- op: aten::col2im(Tensor self, SymInt[2] output_size, int[2] kernel_size, int[2] dilation, int[2] padding, int[2] stride) -> Tensor
  let:
    area: "[output_size[0] + 2 * padding[0], output_size[-1] + 2 * padding[-1]]"
    places: column_places(area, for_each_axis(kernel_size, 2), for_each_axis(dilation, 2), for_each_axis(stride, 2))
    # With the channels last, one index serves them all.
    taps: aten.t(reshape(self, [-1, numel(places)]))
    pixels: put_slices(full([product(area), size(taps, 1)], 0, dtype(self)), 0, places, taps, 1)
    padded: reshape(aten.t(pixels), shape(self)[..-2] + [size(self, -2) / size(places, 0)] + area)
  rules:
    - decompose: aten.constant_pad_nd(padded, [-padding[-1], -padding[-1], -padding[0], -padding[0]])
  cases:
    - randn(2, 12, 10), [5, 6], [2, 3], [2, 1], [1, 0], [1, 2]
    - randn(8, 4), [4, 4], [2, 2], [1, 1], [0, 0], [2, 2]
