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
fallback:
  # The HTP compares integers here in f32, but its ReduceMax is exact.
  - when: "!is_float(dtype(input))"
    decompose: |
      let is_largest = qnn.ElementWiseEqual(input, qnn.ReduceMax(input, [axis]));
      qnn.Argmax(qnn.Cast(is_largest, f32), axis)
support:
  - { input: [float, q8, q16], output: i32 }
