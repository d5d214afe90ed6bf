- op: aten::pixel_unshuffle(Tensor self, int downscale_factor) -> Tensor
  let:
    side: downscale_factor
    sizes: shape(self)[..-3] + [size(self, -3) * side * side, size(self, -2) / side, size(self, -1) / side]
  rules:
    - when: is_float(dtype(self))
      decompose: |
        let images = reshape(self, [product(shape(self)[..-3])] + shape(self)[-3..]);
        reshape(channels_first(qnn.SpaceToDepth(channels_last(images), [side, side])), sizes)
    - decompose: |
        let blocks = reshape(self, [product(shape(self)[..-2]), sizes[-2], side, sizes[-1], side]);
        reshape(qnn.Transpose(blocks, [0, 2, 4, 1, 3]), sizes)
  cases:
    - randn(2, 3, 4, 6), 2
    - randn(2, 3, 6), 3
    - randbool(2, 1, 2, 4, 6), 2
