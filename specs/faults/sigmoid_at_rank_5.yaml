fault: sigmoid_at_rank_5
doc: It moves a sigmoid with five axes next to the op before it, and cannot compile it there.
occurs:
  - { precision: fp16, sdk: ">=2.49" }
match: qnn.Sigmoid(x)
when: sources(x, [qnn.Reshape]).any(|source| rank(source) > 4 && !is_fenced(source))
workaround: qnn.Sigmoid(qnn.Barrier(x))
reproducers:
  - qnn.Sigmoid(randn(8, 2, 2, 5, 2))
  - qnn.Sigmoid(qnn.Relu(randn(1, 4, 3, 4, 8)))
