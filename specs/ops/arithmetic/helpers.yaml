- fn: "promoted_floats(lhs: Tensor, rhs: Tensor) -> (Tensor, Tensor)"
  doc: Both in the float dtype that PyTorch computes a function of the two in.
  body: let (lhs, rhs) = promoted(lhs, rhs); (as_float(lhs), as_float(rhs))

- fn: "split_digits(x: Tensor) -> [Tensor]"
  doc: Terms that add up to it, each with so few digits that a product of two is exact in fp16.
  local: true
  released: true
  body: |
    let high = (x + x * 0.03125 - x) * 32;
    if is_constant(x) { [x] } else { [high, x - high] }

- fn: "floored_division(lhs: Tensor, rhs: Tensor) -> (Tensor, Tensor)"
  doc: Python's `divmod`. A float quotient is checked by its remainder, as the HTP's -6 / 3 is below -2.
  body: |
    let (lhs, rhs) = promoted(lhs, rhs);
    if is_float(dtype(lhs)) && quantized && !(is_constant(lhs) && is_constant(rhs)) {
      let quotient = qnn.ElementWiseFloor(lhs / rhs);
      (quotient, lhs - quotient * rhs)
    } else if is_float(dtype(lhs)) {
      let nearest = qnn.ElementWiseFloor(lhs / rhs + 0.5);
      let products = split_digits(nearest).map(|a| split_digits(rhs).map(|b| a * b)).flatten();
      let rest = products.fold(lhs, |rest, term| rest - term);
      let overshoots = rest * qnn.ElementWiseSign(rhs) < 0;
      (choose(overshoots, nearest - 1, nearest), choose(overshoots, rest + rhs, rest))
    } else {
      let rest = qnn.ElementWiseMod(lhs, rhs);
      (qnn.ElementWiseDivide(lhs - rest, rhs), rest)
    }
