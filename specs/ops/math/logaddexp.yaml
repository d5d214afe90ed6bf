- op: aten::logaddexp(Tensor self, Tensor other) -> Tensor
  rules:
    # Two equal infinities have no difference.
    - decompose: aten.maximum(self, other) + log1p_of_decay(choose(aten.eq.Tensor(self, other), 0, self - other))
  cases:
    - randn(2, 3), randn(3)
    - tensor([500.0, -500.0, -inf]), tensor([499.0, 2.0, -inf])
