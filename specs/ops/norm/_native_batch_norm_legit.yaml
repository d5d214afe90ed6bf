- op: aten::_native_batch_norm_legit.no_stats(Tensor input, Tensor? weight, Tensor? bias, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
  ignore:
    momentum: affects only the running statistics in training
    training: with no running statistics, those of the batch are the only ones
  rules:
    - decompose: |
        let (x, channels) = (channels_last(input), size(input, 1));
        let one_image = qnn.Reshape(x, [1, product(shape(x)[..-2]), size(x, -2), channels]);
        let output = qnn.Reshape(normalize_groups(one_image, weight, bias, eps, channels), shape(x));
        let (mean, rstd) = norm_statistics(x, 0..(rank(x) - 1), eps, [channels]);
        (channels_first(output), mean, rstd)
  cases:
    - randn(2, 3, 4, 5) + 2, constant(randn(3)), constant(randn(3)), true, 0.1, 1e-5
    - randn(1, 4, 9) * 300, None, None, true, 0.1, 1e-5
