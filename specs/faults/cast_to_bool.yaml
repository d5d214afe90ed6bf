fault: cast_to_bool
doc: Its cast makes fractions and negative numbers false.
match: qnn.Cast(x, to)
when: to == bool
workaround: qnn.ElementWiseNotEqual(x, number_as(x, 0))
reproducers:
  - qnn.Cast(tensor([0.25, -2.0, 0.0, 1.0]), bool)
  - qnn.Cast(tensor([-2, 0, 1, 256]), bool)
