# The HTP has no such op.
op: ReduceProd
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
identity_when: axes.all(|axis| size(input, axis) == 1)
fallback:
  # Multiplies the two halves of an axis, until one element is left.
  - decompose: |
      let axis = axes.filter(|each| size(input, each) != 1)[0];
      let half = max(1, (size(input, axis) + 1) / 2);
      let pads = repeat([0, 0], rank(input)).replace(axis, [0, 2 * half - size(input, axis)]);
      let even = qnn.Pad(input, pads, 1);
      let front = slice_one_axis(even, axis, [0, half, 1]);
      let back = slice_one_axis(even, axis, [half, 2 * half, 1]);
      qnn.ReduceProd(qnn.ElementWiseMultiply(front, back), axes)
cases:
  - uniform(0.5, 1.5, [2, 3, 4, 5, 6]), axes = [1, 3]
