fault: power_of_zero
doc: Its power is wrong for a base of zero.
occurs:
  - { precision: fp16 }
match: qnn.ElementWisePower(base, exponent)
when: is_float(dtype(base))
workaround: |
  let (zero, one) = (number_as(base, 0), number_as(base, 1));
  let not_positive = qnn.ElementWiseSelect(exponent == zero, one, number_as(base, inf));
  qnn.ElementWiseSelect(base == zero, qnn.ElementWiseSelect(exponent > zero, zero, not_positive), qnn.RawPower(base, exponent))
reproducers:
  - qnn.ElementWisePower(tensor([0.0, -0.0, -2.0, 2.0]), tensor([0.0, 2.0, 3.0, 0.5]))
