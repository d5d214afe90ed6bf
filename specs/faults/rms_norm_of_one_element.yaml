fault: rms_norm_of_one_element
doc: It cannot compile an RMS norm of rows that have one element.
occurs:
  - { precision: quantized }
match: qnn.RmsNorm(x, _, _, _)
when: size(x, -1) == 1
form: rms_norm_of_doubled_rows
reproducers:
  - qnn.RmsNorm(randn(9, 1), constant(rand(1) + 0.5), 1e-5, [1])
