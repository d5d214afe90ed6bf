- op: aten::atanh(Tensor self) -> Tensor
  rules:
    - decompose: |
        let x = as_float(self);
        let inside = (aten.log1p(x) - aten.log1p(-x)) * 0.5;
        choose(aten.abs(x) == 1, x * inf, inside)
  cases:
    - rand(8) * 1.9 - 0.95
    - randn(8) / 64
    - tensor([-1, 0, 1])
