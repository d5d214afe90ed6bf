fault: rounding_of_large_odd_numbers
doc: Its rounding moves the odd numbers from 1025 to 2047.
occurs:
  - { precision: fp16 }
match: qnn.ElementWiseRound(x)
workaround: qnn.ElementWiseSelect(qnn.ElementWiseFloor(x) == x, x, qnn.RawRound(x))
reproducers:
  - |
    qnn.ElementWiseSubtract(qnn.ElementWiseRound(tensor([1025.0, -1027.0, 2.75])), tensor([1024.0, -1024.0, 0.0]))
