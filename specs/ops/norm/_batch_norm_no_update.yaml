- op: aten::_batch_norm_no_update(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, float momentum, float eps) -> (Tensor, Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        let (output, mean, rstd) = aten.native_batch_norm(input, weight, bias, running_mean, running_var, false, momentum, eps);
        (output, mean, rstd, full([0], 0, u8))
  cases:
    - randn(2, 3, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), 0.1, 1e-5
