fault: mean_over_a_unit_axis
doc: After some ops, it takes a mean over the wrong axes if one of them has size 1.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: qnn.ReduceMean(x, axes)
when: axes.any(|axis| size(x, axis) == 1)
workaround: qnn.ReduceMean(x, axes.filter(|axis| size(x, axis) > 1))
reproducers:
  - qnn.ReduceMean(qnn.RmsNorm(randn(1, 3, 12), constant(rand(12) + 0.5), 1e-5, [2]), [0, 2])
  - qnn.ReduceMean(qnn.LayerNorm(randn(2, 1, 12), constant(rand(12) + 0.5), None, 1e-5, [2]), [1, 2])
