- op: aten::upsample_linear1d(Tensor self, SymInt[1] output_size, bool align_corners, float? scales=None) -> Tensor
  rules:
    - decompose: resize_linear(self, output_size, [scales], align_corners)
  cases:
    - randn(2, 3, 5), [12], false
    - randn(2, 3, 5), [3], true

- op: aten::upsample_linear1d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_linear1d(input, sizes, align_corners, resize_scale(scale_factors, 0))
  cases:
    - randn(2, 3, 5), None, false, [1.7]
