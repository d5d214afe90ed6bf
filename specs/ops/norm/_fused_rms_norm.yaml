- op: aten::_fused_rms_norm(Tensor input, int[] normalized_shape, Tensor? weight, float? eps) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let rstd = inverse_rms(input, normalized_axes(input, normalized_shape), rms_epsilon(input, eps));
        (aten.rms_norm(input, normalized_shape, weight, eps), cast(rstd, promote(dtype(input), f32)))
  cases:
    - randn(2, 3, 8), [8], constant(randn(8)), 1e-6
    - randn(2, 3, 4), [3, 4], None, None
