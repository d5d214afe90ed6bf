- op: aten::upsample_nearest3d(Tensor self, SymInt[3] output_size, float? scales_d=None, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    - decompose: resize_nearest(self, output_size, [scales_d, scales_h, scales_w], 0.0)
  cases:
    - randn(1, 2, 3, 4, 3), [6, 4, 5]

- op: aten::upsample_nearest3d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_nearest3d(input, sizes, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1), resize_scale(scale_factors, 2))
  cases:
    - randn(1, 2, 3, 4, 3), None, [2.0, 1.6, 0.7]
