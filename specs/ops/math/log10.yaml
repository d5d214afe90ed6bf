- op: aten::log10(Tensor self) -> Tensor
  let:
    result: aten.log(self) * (1 / ln(10))
  rules:
    # The HTP's infinity becomes finite when it is scaled down.
    - when: precision == fp16
      decompose: choose(as_float(self) == 0, -inf, result)
    - decompose: result
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 1000])
