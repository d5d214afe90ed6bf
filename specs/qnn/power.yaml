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
support:
  - { lhs: [float, q8, q16] }
