fault: log_softmax_of_one_element
doc: Its log-softmax of one element is the lowest value of the encoding, and not zero.
occurs:
  - { precision: quantized }
match: qnn.LogSoftmax(x)
when: rank(x) == 0 || size(x, -1) == 1
workaround: x * 0
reproducers:
  - qnn.LogSoftmax(randn(5, 1))
