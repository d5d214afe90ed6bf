- op: aten::batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps, bool cudnn_enabled) -> Tensor
  ignore:
    momentum: affects only the running statistics in training
    cudnn_enabled: selects a kernel
  rules:
    - when: training
      reject: the model is in training mode; call `.eval()` before exporting it
    - decompose: |
        let normalizer = qnn.ElementWiseRsqrt(running_var.unwrap() + eps);
        let scale = if let Some(weight) = weight { normalizer * weight } else { normalizer };
        let shift = bias.unwrap_or(0) - running_mean.unwrap() * scale;
        input * along_axis(scale, 1, input) + along_axis(shift, 1, input)
  cases:
    - randn(2, 3, 4, 4), constant(randn(3)), constant(randn(3)), constant(randn(3)), constant(rand(3) + 0.5), false, 0.1, 1e-5, false
    - randn(4, 3), None, None, constant(randn(3)), constant(rand(3)), false, 0.1, 0.25, false
    - { args: "randn(4, 3), None, None, None, None, true, 0.1, 1e-5, false", rejects: training mode }
