fault: padding_at_the_end_of_the_last_axis
doc: If it pads only the end of the last axis, any other padding leaves garbage in that end.
match: qnn.Pad(_, pads, _)
when: pads[-1][0] == 0 && pads[-1][1] > 0
form: pad_as_concatenation
reproducers:
  - qnn.Pad(randn(2, 6, 4, 8), [[0, 0], [0, 0], [0, 1], [0, 2]], 2)
