- op: aten::native_batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
  rules:
    - when: running_mean.is_none()
      decompose: aten._native_batch_norm_legit.no_stats(input, weight, bias, training, momentum, eps)
    # The running statistics would have to change.
    - when: training
      reject: the model is in training mode; call `.eval()` before exporting it
    - decompose: aten._native_batch_norm_legit_no_training(input, weight, bias, running_mean.unwrap(), running_var.unwrap(), momentum, eps)
  cases:
    - randn(2, 3, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), false, 0.1, 1e-5
    - randn(6, 3), None, None, None, None, true, 0.1, 1e-5
    - { args: "randn(4, 3), None, None, constant(randn(3)), constant(rand(3) + 0.5), true, 0.1, 1e-5", rejects: training mode }
