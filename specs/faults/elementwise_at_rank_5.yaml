fault: elementwise_at_rank_5
doc: It moves reshapes across elementwise nodes, and cannot compile one that so ends up with five axes.
occurs:
  - { precision: fp16 }
  - { sdk: "<2.48" }
when: rank(matched) > 4 && computed_by(matched, "elementwise") && !is_conversion(matched)
form: at_rank_4
reproducers:
  - |
    let x = randn(4, 4, 8, 4, 2);
    qnn.ElementWiseMaximum(x, qnn.ElementWiseMultiply(x, constant(tensor(0.125))))
