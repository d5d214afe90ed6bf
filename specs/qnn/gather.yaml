# Picks whole slices along `axis`. No index may be negative.
op: Gather
layout: axiswise
inputs:
  data: {}
  indices: { rank: 1, own_layout: true }
params:
  axis: { type: i32, role: axis }
outputs:
  output:
    shape: shape(data).replace(axis, numel(indices))
requires:
  - axis >= 0 && axis < rank(data)
  - rank(indices) == 1 && holds_integers(indices)
fallback:
  # With computed indices on the last axis but one, the HTP writes only the first matrix of floats.
  - when: >-
      is_float(dtype(data)) && !is_constant(indices)
      && axis == rank(data) - 2 && product(shape(data)[..axis]) > 1
    decompose: |
      let gathered = qnn.Gather(qnn.Reshape(data, shape_around(data, axis) + [1]), indices, 1);
      qnn.Reshape(gathered, shape(data).replace(axis, numel(indices)))
quant:
  output: same_as(data)
support:
  - { data: [float, q8, q16, i32], indices: i32 }
