# The first of equal values wins.
op: Argmin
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
fallback:
  # The HTP takes no integers here, but its ReduceMin is exact.
  - when: "!is_float(dtype(input))"
    decompose: |
      let is_least = qnn.ElementWiseEqual(input, qnn.ReduceMin(input, [axis]));
      qnn.Argmax(qnn.Cast(is_least, f32), axis)
support:
  - { input: [float, q8, q16], output: i32 }
