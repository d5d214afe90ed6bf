fault: elementwise_at_rank_5
doc: It moves reshapes across elementwise nodes, and cannot compile one that so ends up with five axes.
when: rank(matched) > 4 && computed_by(matched, "elementwise") && !is_conversion(matched)
form: at_rank_4
reproducers:
  - |
    let x = randn(4, 4, 8, 4, 2);
    qnn.ElementWiseMaximum(x, qnn.ElementWiseMultiply(x, constant(tensor(0.125))))
  - |
    let product = qnn.ElementWiseMultiply(rand(2, 8, 1, 1, 1), rand(2, 1, 1, 1, 1));
    [product, qnn.FullyConnected(qnn.Reshape(product, [16, 1]), constant(randn(48, 1)), constant(randn(48)))]
