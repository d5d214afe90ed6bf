- rewrite: dequantize_of_quantize
  doc: Only the rounding is left of a model's own pair of quantize and dequantize.
  match: |
    let snapped = qnn.Requantize(_, _, _, _);
    let codes = qnn.ElementWiseAdd(qnn.ElementWiseRound(qnn.ElementWiseDivide(snapped, scale)), zero_point);
    qnn.ElementWiseMultiply(qnn.ElementWiseSubtract(qnn.Cast(qnn.Cast(codes, _), _), zero_point), scale)
  when: dtype(snapped) == dtype(matched)
  replace: snapped
  cases:
    - |
      let codes = quantized_decomposed.quantize_per_tensor(randint(-300, 300, [2, 6]) / 8, 0.125, -20, -128, 127, i8);
      quantized_decomposed.dequantize_per_tensor(codes, 0.125, -20, -128, 127, i8)
