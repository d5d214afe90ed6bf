# PyTorch's `gather`. No index may be negative.
op: GatherElements
layout: axiswise
inputs:
  data: {}
  indices: { below: "[size(data, axis)]" }
params:
  axis: { type: u32, role: axis }
outputs:
  output: { shape: shape(indices) }
requires:
  - has_axis(data, axis)
  - indexes_elements(indices, data, axis)
fallback:
  # Axes can merge only where both tensors have one size.
  - when: rank(data) > 5 && shape(data).remove(axis) != shape(indices).remove(axis)
    decompose: |
      let read = shape(indices).replace(axis, size(data, axis));
      qnn.GatherElements(qnn.StridedSlice(data, read.map(|length| [0, length, 1])), indices, axis)
quant:
  output: same_as(data)
support:
  - { data: [float, q8, q16, i32], indices: i32 }
samples:
  - uniform(-4, 4, [2, 3, 6, 4, 8]), randint(6, [2, 2, 9, 4, 5]).to(i32), axis = 2
cases:
  - uniform(-4, 4, [2, 3, 2, 3, 2, 4]), randint(4, [1, 2, 1, 2, 1, 3]).to(i32), axis = 5
