- op: aten::_native_batch_norm_legit_functional(Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor, Tensor running_mean_out, Tensor running_var_out)
  rules:
    - when: training
      decompose: |
        let (output, mean, rstd) = aten._native_batch_norm_legit.no_stats(input, weight, bias, true, momentum, eps);
        let variance = aten.var.dim(input, (0..rank(input)).remove(1));
        let kept = 1.0 - momentum;
        (output, mean, rstd, running_mean * kept + mean * momentum, running_var * kept + variance * momentum)
    - decompose: |
        let (output, mean, rstd) = aten._native_batch_norm_legit_no_training(input, weight, bias, running_mean, running_var, momentum, eps);
        (output, mean, rstd, running_mean, running_var)
  cases:
    - randn(2, 3, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), true, 0.25, 1e-5
    - randn(2, 3, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), false, 0.1, 1e-5
