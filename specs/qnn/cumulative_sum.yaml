# The HTP adds integers in f32, so a sum beyond 2^24 is rounded.
op: CumulativeSum
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  axis: { type: u32, role: axis }
  exclusive: { type: bool, fixed: false }
  reverse: { type: bool, fixed: false }
requires:
  - has_axis(input, axis)
identity_when: size(input, axis) == 1
fallback:
  # In q8, the HTP is wrong off the last axis.
  - when: precision == w8a8 && is_float(dtype(input)) && axis < rank(input) - 1
    decompose: |
      let rows = transposed_matrices(qnn.Reshape(input, shape_around(input, axis)));
      qnn.Reshape(transposed_matrices(qnn.CumulativeSum(rows, 2)), shape(input))
support:
  - { input: [float, q8, q16, i32] }
