# The HTP's own minimum, which before 2.51 rounds integers beyond 2^24.
op: RawReduceMin
vendor_name: ReduceMin
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  axes: { type: "u32[]", role: axes }
  keep_dims: { type: bool, fixed: true }
outputs:
  output:
    shape: shape_with_ones(input, axes)
requires:
  - axes.all(|axis| has_axis(input, axis))
  - axes == axes.unique().sorted()
  - axes.all(|axis| size(input, axis) > 0)
meaning: qnn.ReduceMin(input, axes)
support:
  - { input: i32 }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), axes = [1, 3]
  - uniform(-4, 4, [2, 6, 4, 8]), axes = [0]
