fault: slice_of_integers_past_the_first_row
doc: It cannot compile some slices of integers that start past their first row.
occurs:
  - { sdk: "<2.48" }
match: qnn.StridedSlice(x, ranges)
when: "!is_float(dtype(x)) && rank(x) > 1 && ranges[-2][0] > 0"
workaround: slice_by_gathering(x, ranges, rank(x) - 2)
reproducers:
  - |
    let edges = qnn.Reshape(qnn.Concat([tensor([0, 2, 2, 5]).to(i32), constant(tensor([7]).to(i32))], 0), [5, 1]);
    let ends = qnn.StridedSlice(edges, [[1, 5, 1], [0, 1, 1]]);
    let is_before = qnn.ElementWiseLess(constant(randperm(7).to(i32)), ends);
    [edges, qnn.Cast(qnn.ElementWiseAnd(randbool(4, 7), is_before), f32)]
