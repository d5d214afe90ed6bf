- op: aten::log1p(Tensor self) -> Tensor
  rules:
    # A softplus, as `run_decompositions()` spells it. Its exponential would pass the end of any range.
    - when: computed_by(self, qnn.ElementWiseExp)
      decompose: aten.softplus(operands(self)[0])
    # Near zero, `1 + x` drops the digits of `x`, so a series takes over.
    - decompose: |
        let x = as_float(self);
        let small = aten.clamp(x, -0.0625, 0.0625);
        let series = small * polynomial(small, [-0.25, 1.0 / 3, -0.5, 1.0]);
        choose(aten.abs(x) < 0.0625, series, aten.log(x + 1))
  cases:
    - rand(2, 3) * 9 - 0.5
    - randn(8) / 64
    - tensor([-1, 0, 5])
    - aten.exp(randn(4, 4) * 9)
