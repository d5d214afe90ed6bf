- op: aten::_upsample_bilinear2d_aa(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    - decompose: resize_antialiased(self, output_size, [scales_h, scales_w], align_corners, "linear")
  cases:
    - randn(1, 2, 9, 5), [3, 8], false
    - randn(1, 2, 4, 5), [3, 2], true

- op: aten::_upsample_bilinear2d_aa.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten._upsample_bilinear2d_aa(input, sizes, align_corners, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1))
  cases:
    - randn(1, 2, 4, 5), None, false, [1.2, 0.7]
