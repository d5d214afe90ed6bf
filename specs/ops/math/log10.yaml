- op: aten::log10(Tensor self) -> Tensor
  let:
    result: aten.log(self) * (1 / ln(10))
  rules:
    # The HTP's infinity becomes finite when it is scaled down.
    - when: "!quantized"
      decompose: choose(as_float(self) == 0, -inf, result)
    - decompose: result
  imprecise:
    w8a8: an input of a very wide range loses its small values, where the result changes most
  cases:
    - rand(2, 3) * 9 + 0.125
    - tensor([0, 1, 1000])
