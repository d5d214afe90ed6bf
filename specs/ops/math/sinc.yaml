- op: aten::sinc(Tensor self) -> Tensor
  rules:
    - decompose: |
        let x = as_float(self);
        // Near zero the quotient would magnify the error of the sine, so a series stands in.
        let near = qnn.ReluMinMax(x, -0.25, 0.25) * pi;
        let square = near * near;
        let series = [120, -6, 1].fold(square / 362880 - 1 / 5040.0, |sum, divisor| sum * square + 1.0 / divisor);
        // The sine repeats after 2 and is mirrored at 0.5, so a whole number becomes the angle 0.
        let far = qnn.ElementWiseMaximum(aten.abs(x), number_as(x, 0.25));
        let turn = far - qnn.ElementWiseRound(far * 0.5) * 2;
        let sine = qnn.ElementWiseSin((qnn.ReluMinMax(turn, -0.5, 0.5) * 2 - turn) * pi);
        choose(aten.abs(x) < 0.25, series, sine * (1 / pi) / far)
  cases:
    - randn(4, 6) * 2
    - tensor([0.0, 0.001, -0.25, 100.5])
    - randint(-3, 3, [5])
    - tensor([1.0, -3.0, 1.0009765625])

- op: aten::special_sinc(Tensor self) -> Tensor
  rules:
    - decompose: aten.sinc(self)
  cases:
    - randn(5)
