fault: short_row_with_wide_padding
doc: It folds a single row into eight, and gets a convolution wrong whose padding is wider than one of those.
occurs:
  - { precision: fp16 }
match: qnn.Conv2d(x, _, _, stride, pads, _, _)
when: stride[1] == 1 && size(x, 1) == 1 && size(x, 2) % 8 == 0 && pads[1].any(|pad| pad * 8 > size(x, 2))
form: convolution_padded_before
reproducers:
  - qnn.Conv2d(randn(1, 1, 16, 8), constant(randn(1, 7, 8, 8) * 0.1), None, [1, 1], [[0, 0], [3, 3]], [1, 1])
