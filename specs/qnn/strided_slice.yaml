# `ranges` has `[begin, end, stride]` for each axis. None of them is negative.
op: StridedSlice
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  ranges: { type: "i32[][]", role: per_axis, untouched: [0, size, 1] }
outputs:
  output:
    shape: ranges.map(|range| max(0, (range[1] - range[0] - 1) / range[2] + 1))
requires:
  - is_table(ranges, rank(input), 3)
  - ranges.all(|range| range[2] > 0)
  - zip(ranges, shape(input)).all(|(range, length)| max(range[0], range[1]) <= length)
identity_when: zip(ranges, shape(input)).all(|(range, length)| range == [0, length, 1])
fallback:
  - when: rank(input) > 4 && len(sliced_axes(input, ranges)) > 1
    decompose: |
      sliced_axes(input, ranges).fold(input, |x, axis| slice_one_axis(x, axis, ranges[axis]))
quant:
  input: clips_to(output)
  output: same_as(input)
support:
  - { input: [float, q8, q16, i32] }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), ranges = [[1, 2, 1], [1, 6, 3], [0, 4, 1], [2, 7, 2]]
cases:
  - cycle([33554433, 33554434, 33554432, 33554434, 33554435], [3, 4]), ranges = [[1, 3, 1], [0, 4, 1]]
  - uniform(-4, 4, [2, 3, 2, 3, 2, 4]), ranges = [[1, 2, 1], [0, 3, 2], [0, 1, 1], [1, 3, 1], [1, 2, 1], [0, 4, 3]]
