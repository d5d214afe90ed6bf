fault: linear_of_one_element
doc: It never finishes compiling a linear layer whose input has one element.
occurs:
  - { precision: quantized }
match: qnn.FullyConnected(x, _, _)
when: numel(x) == 1
form: linear_as_convolution
reproducers:
  - qnn.FullyConnected(rand(1, 1) + 0.5, constant(randn(8, 1)))
