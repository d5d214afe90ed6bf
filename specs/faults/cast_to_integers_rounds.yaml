fault: cast_to_integers_rounds
doc: It truncates in a lone cast, but rounds where it fuses the cast with the next one.
occurs:
  - { precision: fp16 }
match: qnn.Cast(x, to)
when: to == i32 && is_float(dtype(x))
workaround: truncated(x, 0)
reproducers:
  - qnn.Cast(tensor([-1.75, 2.75, 0.75, 1000.0]), i64)
