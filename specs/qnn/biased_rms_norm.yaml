# RmsNorm with the bias that is optional from SDK 2.49 on. Give it zeros: in floats, the HTP ignores it.
op: BiasedRmsNorm
vendor_name: RmsNorm
inputs:
  input: { rank: 1..=4 }
  gamma: { rank: 1, like: input }
  beta: { rank: 1, like: input, constant: true }
params:
  epsilon: { type: f32 }
  axes: { type: "u32[]" }
requires:
  - is_float(dtype(input)) && rank(input) > 0 && axes == [rank(input) - 1]
  - shape(gamma) == [size(input, -1)] && shape(beta) == shape(gamma)
allows:
  normalizing: { inputs: [input] }
  scaling: { inputs: [gamma, beta] }
support:
  - input: [float, q8, q16, q16]
    gamma: [float, q8, q8, q16]
    beta: [float, q8, q8, q16]
    sdk: ">=2.25"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), constant(uniform(-1, 1, [8])), constant(cycle([0.0], [8])), epsilon = 1e-5, axes = [3]
