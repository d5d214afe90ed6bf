fault: gather_on_the_last_axis_but_one
doc: With computed indices on the last axis but one, it writes only the first matrix of floats.
occurs:
  - { precision: fp16 }
match: qnn.Gather(data, indices, axis)
when: |
  is_float(dtype(data)) && !is_constant(indices) && axis == rank(data) - 2 && product(shape(data)[..axis]) > 1
workaround: |
  qnn.Reshape(qnn.Gather(qnn.Reshape(data, shape_around(data, axis) + [1]), indices, 1), shape(matched))
reproducers:
  - qnn.Gather(randn(4, 12, 3), randint(12, [129]).to(i32), 1)
  - qnn.Gather(randn(3, 45, 1, 12), randint(1, [3]).to(i32), 2)
