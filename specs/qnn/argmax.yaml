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
samples:
  - cycle([3.0, -2.0, 0.0, 4.0, -4.0, 1.0, 2.0], [2, 9, 4, 9]), axis = 1
  - cycle([3.0, -2.0, 0.0, 4.0, -4.0, 1.0, 2.0], [2, 9, 4, 9]), axis = 3
cases:
  - cycle([33554433, 33554434, 33554432, 33554434, 33554435], [3, 4]), axis = 1
