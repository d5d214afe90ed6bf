- op: aten::_native_batch_norm_legit_no_training(Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, float momentum, float eps) -> (Tensor, Tensor, Tensor)
  ignore:
    momentum: affects only the running statistics in training
  rules:
    # A Multiply and an Add by constants, which a rewrite folds into the op before.
    - decompose: |
        let normalizer = qnn.ElementWiseRsqrt(running_var + eps);
        let scale = if let Some(weight) = weight { normalizer * weight } else { normalizer };
        let shift = bias.unwrap_or(0) - running_mean * scale;
        let factors = [scale, shift].map(|values| along_axis(cast(values, dtype(input)), 1, input));
        let unsaved = full([0], 0, dtype(running_mean));
        (input * factors[0] + factors[1], unsaved, unsaved)
  cases:
    - randn(2, 3, 4, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), 0.1, 1e-5
    - randn(2, 3), None, constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), 0.1, 0.25
