fault: argmax_of_large_integers
doc: It compares integers in `f32`, which ties those beyond 2^24.
match: qnn.Argmax(x, axis)
when: "!is_float(dtype(x))"
workaround: qnn.Argmax(qnn.Cast(qnn.ElementWiseEqual(x, qnn.ReduceMax(x, [axis])), f32), axis)
reproducers:
  - qnn.Argmax(tensor([[33554433, 33554434, 33554432]]), 1)
