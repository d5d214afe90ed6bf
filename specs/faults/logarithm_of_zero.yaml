fault: logarithm_of_zero
doc: Its logarithm gives -7.6 for zero.
occurs:
  - { precision: fp16 }
match: qnn.ElementWiseLog(x)
workaround: |
  qnn.ElementWiseSelect(qnn.ElementWiseEqual(x, number_as(x, 0)), number_as(x, -inf), qnn.RawLog(x))
reproducers:
  - qnn.ElementWiseLog(tensor([0.0, 0.5, 100.0]))
