fault: sigmoid_after_convolution
doc: >-
  It fuses a sigmoid into the convolution before it, with an error of up to 0.003. A recurrent cell's
  gates add that up from call to call. On a large tensor the fusion is worth it, and stays.
occurs:
  - { precision: fp16, arch: ">=V73" }
match: qnn.Sigmoid(x)
when: numel(x) <= 4096 && follows_layer(x) && !is_shared(x)
workaround: qnn.Sigmoid(qnn.Barrier(x))
reproducers:
  - qnn.Sigmoid(qnn.FullyConnected(randn(1, 16), constant(randn(32, 16) * 0.1), constant(uniform(-6, -4, [32]))))
