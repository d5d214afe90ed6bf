fault: prelu_off_the_last_axis
doc: Its PReLU is reliable only with one slope, or one for each place of the last axis.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: qnn.Prelu(x, slopes)
when: numel(slopes) != size(slopes, -1)
workaround: qnn.ElementWiseSelect(x > number_as(x, 0), x, x * slopes)
reproducers:
  - qnn.Prelu(randn(2, 6, 4, 8), constant(randn(6, 1, 1)))
  - qnn.Prelu(randn(2, 6, 4), constant(randn(6, 1)))
