- op: aten::layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, Tensor? bias=None, float eps=1.0000000000000001e-05, bool cudnn_enable=True) -> Tensor
  ignore:
    cudnn_enable: selects a kernel
  rules:
    - when: numel(input) == 0
      decompose: input
    - decompose: |
        let x = merge_normalized(input, normalized_shape);
        let (gain, offset) = (norm_gain(weight, size(x, -1), x), bias.map(|given| norm_vector(given, x)));
        qnn.Reshape(qnn.LayerNorm(x, gain, offset, eps, [rank(x) - 1]), shape(input))
  cases:
    - randn(2, 3, 8) + 1, [8], constant(randn(8)), constant(randn(8))
    - randn(3, 4, 6) * 300, [4, 6]
    - randn(2, 3), [2, 3], randn(2, 3), randn(2, 3), eps = 0.25
    - randn(2, 1, 2, 1, 2, 5), [5], bias = constant(randn(5))
    - randn(2, 0), [0]
