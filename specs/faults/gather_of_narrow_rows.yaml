fault: gather_of_narrow_rows
doc: With 32 indices or more, it misreads the last row of a table whose rows have 8, 16 or 32 bytes.
occurs:
  - { precision: quantized }
match: qnn.Gather(table, indices, axis)
let:
  width: product(shape(table)[axis + 1..])
when: |
  let widths = if activation_bits == 16 { [4, 8, 16] } else if is_constant(table) { [] } else { [8, 16, 32] };
  is_float(dtype(table)) && numel(indices) >= 32 && widths.contains(width)
workaround: |
  let rows = qnn.Reshape(table, shape_around(table, axis));
  let wider = qnn.Gather(qnn.Concat([rows, part(rows, 2, 0, 1)], 2), indices, 1);
  qnn.Reshape(part(wider, 2, 0, width), shape(matched))
reproducers:
  - qnn.Gather(constant(randn(32, 4)), randperm(32), 0)
  - qnn.Gather(randn(40, 16), randperm(40), 0)
