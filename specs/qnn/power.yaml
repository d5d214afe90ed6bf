op: ElementWisePower
layout: elementwise
inputs:
  lhs: { rank: 1..=4 }
  rhs: { like: lhs, rank: 1..=4 }
requires:
  - dtype(lhs) != bool
fallback:
  - when: precision == fp16 && is_float(dtype(lhs))
    decompose: |
      let (zero, one) = (number_as(lhs, 0), number_as(lhs, 1));
      let at_zero = qnn.ElementWiseSelect(
        qnn.ElementWiseGreater(rhs, zero),
        zero,
        qnn.ElementWiseSelect(qnn.ElementWiseEqual(rhs, zero), one, number_as(lhs, inf)),
      );
      qnn.ElementWiseSelect(qnn.ElementWiseEqual(lhs, zero), at_zero, qnn.RawPower(lhs, rhs))
  # Quantized, the HTP gets one base with many exponents wrong.
  - when: precision != fp16 && numel(lhs) == 1 && numel(rhs) > 1
    decompose: qnn.ElementWisePower(qnn.ElementWiseAdd(lhs, full(shape(rhs), 0, dtype(lhs))), rhs)
support:
  - { lhs: [float, q8, q16] }
