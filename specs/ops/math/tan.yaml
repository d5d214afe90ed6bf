- op: aten::tan(Tensor self) -> Tensor
  rules:
    # The HTP's cosine is too coarse to divide by near a pole. So take off quarter turns,
    # in pieces whose multiples are exact, and use a Padé approximant on the rest.
    - decompose: |
        let x = as_float(self);
        let quarters = aten.floor(x * (2 / pi) + 0.5);
        let angle = [1.5, 0.0703125, pi / 2 - 1.5703125].fold(x, |rest, piece| rest - quarters * piece);
        let square = angle * angle;
        let rise = angle * polynomial(square, [1.0 / 945, -1.0 / 9, 1.0]);
        let run = polynomial(square, [1.0 / 63, -4.0 / 9, 1.0]);
        // Quantized, a whole number is only near its value, so it is kept away from every tie.
        let halves = quarters * 0.5;
        let is_odd = if quantized { halves - aten.floor(halves + 0.25) > 0.25 } else { aten.floor(halves) < halves };
        choose(is_odd, -run, rise) / choose(is_odd, rise, run)
  imprecise:
    w8a8, w8a16, w16a16: near a pole, one step of the input is more than the whole result
  cases:
    - randn(4, 8) * 3
    - tensor([1.5703125, -4.7109375, 11.0])
    - randint(-9, 9, [6])
