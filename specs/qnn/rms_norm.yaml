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
  # These releases cannot compile it. Dividing by the peak keeps the squares within fp16.
  - sdk: ">=2.47, <2.49"
    decompose: |
      let floor = number_as(input, pow(epsilon, 0.5));
      let peak = qnn.ElementWiseMaximum(qnn.ReduceMax(qnn.ElementWiseAbs(input), axes), floor);
      let (x, least) = (input / peak, floor / peak);
      x * qnn.ElementWiseRsqrt(qnn.ReduceMean(x * x, axes) + least * least) * gamma
  # With rows on several axes, the HTP is wrong for many shapes, and then spoils other tensors too.
  - when: rank(input) > 4 || (rank(input) > 2 && product(shape(input)[..-2]) > 1)
    decompose: qnn.Reshape(qnn.RmsNorm(as_rows(input), gamma, epsilon, [1]), shape(input))
  - when: follows_row_broadcast(input)
    decompose: qnn.RmsNorm(qnn.ElementWiseNeg(input), qnn.ElementWiseNeg(gamma), epsilon, axes)
support:
  - input: [float, q8, q16, q16]
    gamma: [float, q8, q8, q16]
    sdk: ">=2.25, <2.47"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
  - { input: [float, q8, q16, q16], gamma: [float, q8, q8, q16], sdk: ">=2.49" }
