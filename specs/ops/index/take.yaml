- op: aten::take(Tensor self, Tensor index) -> Tensor
  rules:
    - decompose: pick_slices(reshape(self, [-1]), 0, wrap_indices(index, numel(self)))
  cases:
    - randn(2, 3), randint(-6, 6, [2, 2])
    - randint(99, []), tensor(0)
