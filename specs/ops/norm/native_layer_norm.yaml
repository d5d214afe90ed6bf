- op: aten::native_layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight, Tensor? bias, float eps) -> (Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        let axes = normalized_axes(input, normalized_shape);
        let (mean, rstd) = norm_statistics(input, axes, eps, shape_with_ones(input, axes));
        (aten.layer_norm(input, normalized_shape, weight, bias, eps), mean, rstd)
  cases:
    - randn(2, 3, 8) + 1, [8], constant(randn(8)), constant(randn(8)), 1e-5
    - randn(2, 3, 4) * 0.01, [3, 4], None, None, 1e-5
    - randn(3, 1), [1], None, randn(1), 1e-5
    - randn(0, 4), [4], None, None, 1e-5
