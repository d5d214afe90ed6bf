- op: aten::mish(Tensor self) -> Tensor
  rules:
    # `tanh(softplus(x))` in terms of the sigmoid, so that every step is bounded.
    - decompose: |
        let gate = aten.sigmoid(self);
        let rise = gate * (2 - gate);
        self * (rise / (2 - rise))
  cases:
    - randn(4, 4) * 3
    - tensor([-300.0, 0.0, 300.0])
