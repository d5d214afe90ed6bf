fault: one_base_with_many_exponents
doc: It gets the quantized powers of a single base wrong.
occurs:
  - { precision: quantized }
match: qnn.ElementWisePower(base, exponent)
when: numel(base) == 1 && numel(exponent) > 1
workaround: qnn.ElementWisePower(base + full(shape(exponent), 0, dtype(base)), exponent)
reproducers:
  - qnn.ElementWisePower(constant(tensor([2.0])), randn(4, 8))
  - qnn.ElementWisePower(tensor([2.0]), randn(4, 8))
