- op: aten::cosh(Tensor self) -> Tensor
  rules:
    # `exp(x)` overflows before its half does.
    - decompose: |
        let magnitude = aten.abs(as_float(self));
        let root = aten.exp(magnitude * 0.5);
        root * 0.5 * root + aten.exp(-magnitude) * 0.5
  cases:
    - randn(2, 3) * 2
    - tensor([-11.5, 11.25])
    - randint(-5, 5, [6])
