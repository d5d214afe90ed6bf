fault: dilated_convolution_with_16_bit_weights
doc: With a dilation, it keeps only 8 bits of a 16-bit filter.
occurs:
  - { precision: w16a16 }
match: qnn.Conv2d(_, _, _, _, _, dilation, _)
when: dilation != [1, 1]
form: convolution_by_taps
reproducers:
  - |
    qnn.Conv2d(randn(1, 9, 7, 4), constant(randn(3, 3, 4, 4)), None, [1, 1], [[1, 0], [2, 1]], [2, 2])
