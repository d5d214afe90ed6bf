fault: prelu_after_five_axes
doc: It moves a reshape from five axes across a PReLU, which it then cannot compile.
occurs:
  - { precision: w8a8, sdk: ">=2.48" }
match: qnn.Prelu(x, slopes)
when: rank(x) > 4 || sources(x, [qnn.Reshape]).any(|source| rank(source) > 4)
workaround: qnn.ElementWiseSelect(x > number_as(x, 0), x, x * slopes)
reproducers:
  - qnn.Prelu(randn(3, 8, 3, 5, 3), constant(tensor([0.1])))
