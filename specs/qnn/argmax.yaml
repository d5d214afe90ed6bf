# The first of equal values wins.
op: Argmax
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  axis: { type: u32, role: axis }
  keep_dims: { type: bool, fixed: true }
outputs:
  output:
    shape: shape_with_ones(input, [axis])
    dtype: i32
requires:
  - has_axis(input, axis) && size(input, axis) > 0
support:
  - { input: [float, q8, q16, i32], output: i32 }
