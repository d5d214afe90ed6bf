fault: sum_of_zeros
doc: Its sum of zeros may be one step above zero, which a comparison with zero then tells.
occurs:
  - { precision: quantized }
let:
  compared: operands(matched)
when: |
  dtype(matched) == bool && computed_by(matched, "elementwise") && len(compared) == 2
    && is_float(dtype(compared[0])) && is_literal(compared[1]) && item(compared[1]) == 0
    && follows(compared[0], [qnn.ReduceSum], [qnn.Reshape])
workaround: |
  let sum = sources(compared[0], [qnn.Reshape]).filter(|source| computed_by(source, qnn.ReduceSum))[0];
  let terms = operands(sum)[0];
  let peak = qnn.ReduceMax(qnn.ElementWiseAbs(terms), (0..rank(sum)).filter(|axis| size(sum, axis) == 1));
  let exact = choose(qnn.Reshape(peak, shape(compared[0])) == 0, 0.0, compared[0]);
  with_operands(matched, [exact, compared[1]])
reproducers:
  - |
    let kept = qnn.ElementWiseMultiply(randn(3, 4, 2), tensor([1.0, 1.0, 0.0]).reshape([3, 1, 1]));
    qnn.ElementWiseEqual(qnn.ReduceSum(kept, [1]), constant(tensor([0.0])))
