fault: concatenation_at_rank_5
doc: It cannot compile a quantized concatenation with five axes.
occurs:
  - { precision: quantized, sdk: "<2.48" }
match: qnn.Concat(parts, axis)
when: is_float(dtype(matched)) && rank(matched) > 4
workaround: |
  qnn.Reshape(qnn.Concat(parts.map(|own| qnn.Reshape(own, shape_around(own, axis))), 1), shape(matched))
reproducers:
  - qnn.Concat([randn(2, 2, 1, 2, 3), randn(2, 2, 2, 2, 3)], 2)
