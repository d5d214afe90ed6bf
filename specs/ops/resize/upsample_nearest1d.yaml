- op: aten::upsample_nearest1d(Tensor self, SymInt[1] output_size, float? scales=None) -> Tensor
  rules:
    - decompose: resize_nearest(self, output_size, [scales], 0.0)
  cases:
    - randn(2, 3, 5), [15]
    - randn(2, 3, 5), [7]

- op: aten::upsample_nearest1d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_nearest1d(input, sizes, resize_scale(scale_factors, 0))
  cases:
    - randn(2, 3, 5), None, [1.7]
