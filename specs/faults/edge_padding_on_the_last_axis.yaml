fault: edge_padding_on_the_last_axis
doc: On the last axis, it repeats garbage and not the edges.
occurs:
  - { precision: fp16 }
match: qnn.EdgePad(x, pads)
when: pads[-1] != [0, 0]
workaround: edges_by_gathering(x, pads)
reproducers:
  - qnn.EdgePad(randn(2, 6, 4, 8), [[0, 0], [0, 0], [2, 0], [1, 3]])
