- op: aten::pixel_shuffle(Tensor self, int upscale_factor) -> Tensor
  let:
    block: "[upscale_factor, upscale_factor]"
    sizes: shape(self)[..-3] + [size(self, -3) / product(block)] + shape(self)[-2..].map(|side| side * upscale_factor)
  rules:
    - when: is_float(dtype(self))
      decompose: |
        let images = reshape(self, [product(shape(self)[..-3])] + shape(self)[-3..]);
        reshape(channels_first(qnn.DepthToSpace(channels_last(images), block)), sizes)
    - decompose: reshape(qnn.Transpose(reshape(self, [product(sizes[..-2])] + block + shape(self)[-2..]), [0, 3, 1, 4, 2]), sizes)
  cases:
    - randn(2, 8, 2, 3), 2
    - randn(9, 2, 1), 3
    - randint(99, [2, 1, 8, 2, 3]), 2
