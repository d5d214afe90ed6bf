- op: aten::rsqrt(Tensor self) -> Tensor
  let:
    x: as_float(self)
  rules:
    # The HTP's own op gives 12856 at zero.
    - when: precision == fp16
      decompose: choose(x == 0, inf, qnn.ElementWiseRsqrt(x))
    - decompose: qnn.ElementWiseRsqrt(x)
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 4, 9])
