- fn: "polynomial(x: Tensor, terms: [float]) -> Tensor"
  doc: A polynomial's value, by Horner's rule. The terms start with that of the highest power.
  body: terms[1..].fold(number_as(x, terms[0]), |value, term| value * x + term)

- fn: "log1p_of_decay(x: Tensor) -> Tensor"
  doc: "`log(1 + exp(-abs(x)))`, by a fit on [0, 1] that keeps the digits of a small result."
  body: |
    let decay = aten.exp(-aten.abs(x));
    decay * polynomial(decay, [-0.0247325, 0.1035748, -0.2123727, 0.3262066, -0.4995357, 1.0])

- fn: "smaller_over_larger(a: Tensor, b: Tensor) -> Tensor"
  doc: The ratio of two magnitudes that is at most 1, and 0 where both are zero.
  body: |
    let larger = aten.maximum(a, b);
    choose(larger == 0, 0, aten.minimum(a, b) / larger)
