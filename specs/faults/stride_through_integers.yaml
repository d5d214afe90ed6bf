fault: stride_through_integers
doc: It cannot compile a stride through integers, other than on the last two axes.
occurs:
  - { sdk: ">=2.49" }
match: qnn.StridedSlice(x, ranges)
when: "!is_float(dtype(x)) && rank(x) > 2 && ranges[..-2].any(|range| range[2] > 1)"
workaround: slice_by_gathering(x, ranges, ranges.map(|range| int(range[2] > 1)).position(1))
reproducers:
  - qnn.StridedSlice(randint(99, [20, 30, 40]), [[10, 18, 2], [0, 30, 1], [0, 40, 1]])
