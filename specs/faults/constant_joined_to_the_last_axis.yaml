fault: constant_joined_to_the_last_axis
doc: >-
  It turns a constant at the end of the last axis into the faulty kind of padding, if the values are
  integers or quantized.
match: qnn.Concat(parts, axis)
when: |
  (quantized || !is_float(dtype(matched))) && axis > 0 && axis == rank(matched) - 1
    && parts.map(|own| is_constant(own)) == [false, true]
form: concatenation_reversed
reproducers:
  - |
    let x = qnn.Concat([randint(9, [2, 6, 4, 8]), constant(randint(1, [2, 6, 1, 8]) + 2)], 2);
    qnn.Concat([x, constant(randint(1, [2, 6, 5, 2]) + 2)], 3)
  - qnn.Pad(qnn.FullyConnected(randn(2, 6, 8), constant(randn(6, 8))), [[0, 0], [0, 0], [0, 1]], -1)
