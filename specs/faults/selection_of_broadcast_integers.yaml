fault: selection_of_broadcast_integers
doc: Its selection reads past the end of an integer operand that should broadcast.
occurs:
  - { sdk: "<2.48" }
match: qnn.ElementWiseSelect(_, _, _)
when: "!is_float(dtype(matched))"
form: broadcast_before
reproducers:
  - qnn.ElementWiseSelect(randbool(3, 1), randint(99, [3, 4]), tensor([-1]))
  - qnn.ElementWiseSelect(randbool(3, 40), randint(99, [3, 1]), constant(tensor([-1])))
