- op: aten::upsample_nearest2d(Tensor self, SymInt[2] output_size, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    # For small images, PyTorch ignores the scale of an axis whose size stays or doubles.
    - decompose: |
        let scales = enumerate([scales_h, scales_w]).map(|(at, scale)| {
          let is_plain = [size(self, at + 2), 2 * size(self, at + 2)].contains(output_size[at]);
          if is_plain && sum(output_size) <= 128 { None } else { scale }
        });
        resize_nearest(self, output_size, scales, 0.0)
  cases:
    - randn(1, 2, 4, 5), [8, 15]
    - randn(1, 2, 4, 5), [7, 3]
    - randn(1, 2, 4, 5), [4, 11], 1.2, 2.3
    - randint(255, [1, 1, 2, 3]).to(u8), [4, 4]

- op: aten::upsample_nearest2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_nearest2d(input, sizes, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1))
  cases:
    - randn(1, 2, 4, 5), None, [2.0, 2.0]
    - randn(1, 2, 4, 5), None, [1.7, 0.6]
    - randn(1, 2, 4, 5), [3, 7], None
