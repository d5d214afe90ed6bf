fault: transpose_of_one_block
doc: It cannot compile the transpose of a matrix of bytes that fills exactly one of its 2 KB blocks.
occurs:
  - { precision: w8a8 }
match: qnn.Transpose(x, _)
when: shape(x).filter(|length| length > 1).sorted() == [32, 64]
form: transpose_as_gather
reproducers:
  - qnn.Softmax(qnn.Transpose(qnn.Tanh(randn(1, 1, 64, 32)), [0, 1, 3, 2]))
