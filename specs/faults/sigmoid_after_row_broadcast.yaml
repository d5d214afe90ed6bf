fault: sigmoid_after_row_broadcast
doc: >-
  It regroups the rows of the elementwise ops before a sigmoid, and pairs a broadcast operand with
  the wrong ones.
occurs:
  - { precision: fp16 }
match: qnn.Sigmoid(x)
when: follows_row_broadcast(x)
workaround: qnn.Sigmoid(qnn.Barrier(x))
reproducers:
  - qnn.Sigmoid(qnn.ElementWiseAdd(randn(2, 16, 64), constant(randn(16, 64))))
  - qnn.Sigmoid(qnn.ElementWiseAdd(randn(2, 12, 64), constant(randn(12, 64))))
