- op: aten::log_sigmoid(Tensor self) -> Tensor
  rules:
    - decompose: aten.clamp_max(self, 0) - log1p_of_decay(self)
  cases:
    - randn(4, 4) * 3
    - tensor([-300.0, 0.0, 300.0])
