- op: aten::channel_shuffle(Tensor self, SymInt groups) -> Tensor
  let:
    each: size(self, 1) / groups
  rules:
    - decompose: qnn.Gather(self, vector(strided_places([each, groups], [1, each], 0)), 1)
  cases:
    - randn(2, 6, 2, 3), 2
    - randint(99, [1, 6, 2]), 3
