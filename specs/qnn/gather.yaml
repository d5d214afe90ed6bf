# Picks whole slices along `axis`. No index may be negative.
op: Gather
layout: axiswise
inputs:
  data: {}
  indices: { rank: 1, own_layout: true, below: "[size(data, axis)]" }
params:
  axis: { type: i32, role: axis }
outputs:
  output:
    shape: shape(data).replace(axis, numel(indices))
requires:
  - axis >= 0 && axis < rank(data)
  - rank(indices) == 1 && holds_integers(indices)
quant:
  output: same_as(data)
support:
  - { data: [float, q8, q16, i32], indices: i32 }
