- op: aten::copy(Tensor self, Tensor src, bool non_blocking=False) -> Tensor
  ignore:
    non_blocking: placement does not change values
  rules:
    - decompose: expand(cast(src, dtype(self)), shape(self))
  cases:
    - randn(2, 3), randn(2, 3)
    - randn(2, 3), randint(9, [3])
