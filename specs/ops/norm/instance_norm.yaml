- op: aten::instance_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool use_input_stats, float momentum, float eps, bool cudnn_enabled) -> Tensor
  rules:
    - when: "!use_input_stats"
      decompose: aten.batch_norm(input, weight, bias, running_mean, running_var, false, momentum, eps, cudnn_enabled)
    - when: running_mean.is_some()
      reject: the model is in training mode; call `.eval()` before exporting it
    - decompose: aten.group_norm(input, size(input, 1), weight, bias, eps)
  cases:
    - randn(2, 3, 4, 5) + 1, constant(randn(3)), constant(randn(3)), None, None, true, 0.1, 1e-5, false
    - randn(2, 3, 7), None, None, None, None, true, 0.1, 0.25, false
    - randn(2, 3, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), false, 0.1, 1e-5, false
    - { args: "randn(2, 3, 4), None, None, constant(randn(3)), constant(rand(3) + 0.5), true, 0.1, 1e-5, false", rejects: training mode }
