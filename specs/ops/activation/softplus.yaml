- op: aten::softplus(Tensor self, Scalar beta=1, Scalar threshold=20) -> Tensor
  let:
    x: scaled(self, beta)
    smooth: scaled(aten.relu(x) + log1p_of_decay(x), 1 / float(beta))
  rules:
    # From there on, the curve is the line to within the rounding of `f32`.
    - when: threshold >= 15
      decompose: smooth
    - decompose: choose(x > threshold, self, smooth)
  cases:
    - randn(4, 4) * 3
    - tensor([-300.0, -6.0, 0.0, 30.0])
    - randn(12), beta = 3, threshold = 0.25
    - randn(6), beta = -0.5
