fault: integers_at_rank_5
doc: It cannot compile some nodes with five axes that read or write integers or bools.
when: rank(matched) > 4 && ([matched] + operands(matched)).any(|it| !is_float(dtype(it)))
form: at_rank_4
reproducers:
  - qnn.Transpose(randint(9, [2, 3, 4, 5, 6]), [4, 2, 0, 3, 1])
