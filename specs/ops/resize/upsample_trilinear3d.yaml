- op: aten::upsample_trilinear3d(Tensor self, SymInt[3] output_size, bool align_corners, float? scales_d=None, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    - decompose: resize_linear(self, output_size, [scales_d, scales_h, scales_w], align_corners)
  cases:
    - randn(1, 2, 3, 4, 3), [6, 8, 6], false
    - randn(1, 2, 3, 4, 3), [2, 5, 4], true

- op: aten::upsample_trilinear3d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_trilinear3d(input, sizes, align_corners, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1), resize_scale(scale_factors, 2))
  cases:
    - randn(1, 2, 3, 4, 3), None, false, [1.5, 1.7, 0.7]
