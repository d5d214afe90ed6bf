- op: aten::prelu(Tensor self, Tensor weight) -> Tensor
  rules:
    - when: numel(weight) == 1
      decompose: qnn.Prelu(self, reshape(weight, []))
    - decompose: channels_first(qnn.Prelu(channels_last(self), weight))
  cases:
    - randn(2, 3), constant(rand(1))
    - randn(2, 3, 4, 3), constant(randn(3))
    - randn(2, 4, 3), randn(4)
    - randn(1, 3, 2, 2, 2), constant(randn(3))
