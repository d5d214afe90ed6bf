# Over the last axis, which `axes` must name.
op: LayerNorm
inputs:
  input: { rank: 1..=4 }
  gamma: { rank: 1, like: input }
  beta: { rank: 1, like: input, optional: true }
params:
  epsilon: { type: f32 }
  axes: { type: "u32[]" }
requires:
  - is_float(dtype(input)) && rank(input) > 0 && axes == [rank(input) - 1]
  - shape(gamma) == [size(input, -1)] && is_bias_for(beta, size(input, -1))
fallback:
  - when: rank(input) > 4
    decompose: qnn.Reshape(qnn.LayerNorm(as_rows(input), gamma, beta, epsilon, [1]), shape(input))
  # These releases need a bias, as ExecuTorch's Qualcomm backend records.
  - when: beta.is_none()
    sdk: ">=2.24, <=2.27"
    decompose: qnn.LayerNorm(input, gamma, full(shape(gamma), 0, dtype(gamma)), epsilon, axes)
  - when: quantized && (!is_constant(gamma) || is_computed(beta))
    decompose: |
      let ones = full(shape(gamma), 1, dtype(gamma));
      plus_bias(qnn.ElementWiseMultiply(qnn.LayerNorm(input, ones, None, epsilon, axes), gamma), beta)
quant:
  gamma: symmetric(bits = 16)
  beta: bias(input, gamma)
allows:
  normalizing: { inputs: [input] }
  scaling: { inputs: [gamma, beta] }
support:
  - { input: float }
  - { input: [q8, q16], gamma: q8, beta: q32 }
  - input: q16
    beta: q32
    arch: ">=V73"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-1, 1, [8])), constant(uniform(-1, 1, [8])), epsilon = 1e-5, axes = [3]
cases:
  - uniform(-4, 4, [2, 3, 4, 5, 6]), constant(uniform(-4, 4, [6])), epsilon = 1e-5, axes = [4]
  - qnn.ElementWiseAdd(uniform(-4, 4, [2, 16, 64]), constant(uniform(-4, 4, [16, 64]))), constant(uniform(-4, 4, [64])), constant(uniform(-4, 4, [64])), epsilon = 1e-5, axes = [2]
  - precision: quantized
    args: uniform(-4, 4, [2, 8]), uniform(-4, 4, [8]), uniform(-4, 4, [8]), epsilon = 1e-5, axes = [1]
