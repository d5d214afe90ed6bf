- op: aten::_upsample_nearest_exact2d(Tensor self, SymInt[2] output_size, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    - decompose: resize_nearest(self, output_size, [scales_h, scales_w], 0.5)
  cases:
    - randn(1, 2, 4, 5), [8, 15]
    - randn(1, 2, 4, 5), [7, 3]
    - randn(1, 2, 4, 5), [4, 11], 1.2, 2.3

- op: aten::_upsample_nearest_exact2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten._upsample_nearest_exact2d(input, sizes, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1))
  cases:
    - randn(1, 2, 4, 5), None, [2.0, 2.0]
    - randn(1, 2, 4, 5), None, [1.7, 0.6]
