- op: aten::embedding(Tensor weight, Tensor indices, SymInt padding_idx=-1, bool scale_grad_by_freq=False, bool sparse=False) -> Tensor
  ignore:
    padding_idx, scale_grad_by_freq, sparse: affect only gradients
  rules:
    - decompose: pick_slices(weight, 0, indices)
  cases:
    - constant(randn(9, 4)), randint(9, [2, 3]), padding_idx = 0
    - randn(5, 3), tensor(4).to(i32)
    - constant(randn(5, 2)), randint(5, [2, 1, 2, 2, 2])
