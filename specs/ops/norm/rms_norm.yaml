- op: aten::rms_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, float? eps=None) -> Tensor
  rules:
    - when: numel(input) == 0
      decompose: input
    - decompose: |
        let x = merge_normalized(input, normalized_shape);
        let gain = norm_gain(weight, size(x, -1), x);
        qnn.Reshape(qnn.RmsNorm(x, gain, rms_epsilon(x, eps), [rank(x) - 1]), shape(input))
  cases:
    - randn(2, 3, 8), [8], constant(randn(8)), 1e-6
    - randn(2, 3, 4) * 300, [3, 4]
    - randn(6), [6], randn(6), 0.25
    - randn(2, 0), [0]
