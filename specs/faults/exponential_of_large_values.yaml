fault: exponential_of_large_values
doc: Its exponential gives garbage below -88 and above 89.
occurs:
  - { precision: fp16 }
match: qnn.ElementWiseExp(x)
workaround: qnn.RawExp(qnn.ReluMinMax(x, -87, 88))
reproducers:
  - qnn.ElementWiseExp(tensor([-100.0, -1000.0, 0.0, 2.0]))
