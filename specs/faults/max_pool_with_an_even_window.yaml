fault: max_pool_with_an_even_window
doc: With an even window and padding before it, its max pool reads zeros past the far edge.
occurs:
  - { precision: fp16 }
match: qnn.PoolMax2d(x, taps, stride, pads)
when: zip(taps, pads).any(|(length, pad)| length % 2 == 0 && pad[0] > 0)
workaround: qnn.PoolMax2d(qnn.EdgePad(x, [[0, 0]] + pads + [[0, 0]]), taps, stride, repeat([0, 0], 2))
reproducers:
  - qnn.PoolMax2d(rand(2, 6, 4, 8) - 2, [2, 4], [2, 2], [[1, 1], [1, 1]])
