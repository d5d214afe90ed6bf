fault: cast_of_bytes_to_floats
doc: Its cast of `u8` to a float gives 0 or 1.
occurs:
  - { precision: fp16 }
match: qnn.Cast(x, to)
when: dtype(x) == u8 && is_float(to)
workaround: qnn.Cast(qnn.Cast(x, i32), to)
reproducers:
  - qnn.Cast(tensor([0, 2, 255]).to(u8), f32)
