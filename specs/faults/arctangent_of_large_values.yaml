fault: arctangent_of_large_values
doc: Its arctangent gives garbage beyond 32768.
occurs:
  - { precision: fp16 }
match: qnn.ElementWiseAtan(x)
workaround: qnn.RawAtan(qnn.ReluMinMax(x, -32000, 32000))
reproducers:
  - qnn.ElementWiseAtan(tensor([-60000.0, 40000.0, 0.5]))
