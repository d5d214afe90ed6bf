# Over the last axis, which `axes` must name. It takes no bias, which the HTP ignores in floats.
op: RmsNorm
inputs:
  input: { rank: 1..=4 }
  gamma: { rank: 1, like: input }
params:
  epsilon: { type: f32 }
  axes: { type: "u32[]" }
requires:
  - is_float(dtype(input)) && rank(input) > 0 && axes == [rank(input) - 1]
  - shape(gamma) == [size(input, -1)]
fallback:
  - when: rank(input) > 4
    decompose: qnn.Reshape(qnn.RmsNorm(as_rows(input), gamma, epsilon, [1]), shape(input))
  - sdk: "<2.49"
    decompose: qnn.BiasedRmsNorm(input, gamma, full(shape(gamma), 0, dtype(gamma)), epsilon, axes)
allows:
  normalizing: { inputs: [input] }
  scaling: { inputs: [gamma] }
support:
  - { input: [float, q8, q16, q16], gamma: [float, q8, q8, q16], sdk: ">=2.49" }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-1, 1, [8])), epsilon = 1e-5, axes = [3]
cases:
  - uniform(-4, 4, [1, 1, 1, 5, 6]), constant(uniform(-4, 4, [6])), epsilon = 1e-5, axes = [4]
  - uniform(-4, 4, [1, 12, 2, 64]), constant(uniform(-4, 4, [64])), epsilon = 1e-5, axes = [3]
  - qnn.ElementWiseAdd(uniform(-4, 4, [2, 16, 64]), constant(uniform(-4, 4, [16, 64]))), constant(uniform(-4, 4, [64])), epsilon = 1e-5, axes = [2]
