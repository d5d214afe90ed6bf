- op: aten::batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps, bool cudnn_enabled) -> Tensor
  ignore:
    cudnn_enabled: selects a kernel
  rules:
    - decompose: aten.native_batch_norm(input, weight, bias, running_mean, running_var, training, momentum, eps).0
  cases:
    - randn(2, 3, 4, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), false, 0.1, 1e-5, false
    - randn(4, 3), None, None, constant(randn(3)), constant(rand(3)), false, 0.1, 0.25, false
    - randn(2, 3, 5), randn(3), None, randn(3), rand(3) + 0.5, false, 0.1, 1e-5, false
    - randn(2, 3, 2, 3, 2), constant(randn(3)), constant(randn(3)), None, None, true, 0.1, 1e-5, false
    - { args: "randn(4, 3), None, None, constant(randn(3)), constant(rand(3) + 0.5), true, 0.1, 1e-5, false", rejects: training mode }
