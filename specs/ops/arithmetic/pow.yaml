- op: aten::pow.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor
  let:
    base: cast(self, result_type(self, exponent))
    power: float(exponent)
  rules:
    - when: power == 0
      decompose: full(shape(base), 1, dtype(base))
    - when: power == 1
      decompose: base
    - when: power == 0.5
      decompose: aten.sqrt(base)
    - when: power == -0.5
      decompose: aten.rsqrt(base)
    - when: is_float(dtype(base)) && (power == -1 || power == -2)
      decompose: aten.pow.Tensor_Scalar(aten.reciprocal(base), -power)
    # Products are exact, and quicker than the HTP's power.
    - when: power > 0 && power == floor(power) && (power <= 4 || quantized || !is_float(dtype(base)))
      decompose: |
        let root = aten.pow.Tensor_Scalar(base, int(power) / 2);
        if int(power) % 2 == 0 { root * root } else { root * root * base }
    - decompose: aten.pow.Tensor_Tensor(base, exponent)
  cases:
    - randn(3), 0
    - tensor([-0.0, -1.5, 3.0]), 2
    - randn(2, 3), 3.0
    - rand(4), 0.5
    - rand(4) + 0.5, -0.5
    - rand(4) + 0.5, -2
    - randint(-9, 9, [6]), 7
    - randint(9, [6]), 1.5
    - randn(6), 5

- op: aten::pow.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor
  let:
    operands: promoted(self, exponent)
  rules:
    - when: holds_integers(operands.0) && !(is_constant(self) && is_constant(exponent))
      decompose: integer_power(operands.0, operands.1)
    - decompose: qnn.ElementWisePower(operands.0, operands.1)
  cases:
    - rand(2, 3) * 3 + 0.25, randn(3)
    - tensor([0.0, -0.0, -2.0]), tensor([[0.0], [2.0], [3.0]])
    - tensor([-3, -1, 0, 1, 2]), tensor([[-3], [0], [5], [18]])
    - tensor([-1, 0, 1]), tensor([[32], [77]])

- op: aten::pow.Scalar(Scalar self, Tensor exponent) -> Tensor
  rules:
    # The HTP's own op errs only for a base of zero.
    - when: "!quantized && is_float(dtype(exponent)) && self != 0"
      decompose: qnn.RawPower(number_as(exponent, self), exponent)
    - when: quantized && is_float(result_type(exponent, self)) && self > 0
      decompose: aten.exp(exponent * aten.log(full([], self, f32)))
    - decompose: aten.pow.Tensor_Tensor(self, exponent)
  cases:
    - 2.5, rand(4, 9) * 3 - 1.5
    - 10000, rand(6)
    - 2, randint(30, [6])

- fn: "integer_power(base: Tensor, exponent: Tensor) -> Tensor"
  doc: A power of integers, by squaring. Beyond an exponent of 31, only that of -1, 0 or 1 fits the HTP.
  released: true
  body: |
    let times = aten.minimum(aten.abs(exponent), aten.remainder.Scalar(exponent, 2) + 30);
    let (power, _) = [1, 2, 4, 8, 16].fold((number_as(base, 1), base), |(power, factor), bit| {
      let has_bit = aten.remainder.Scalar(times, 2 * bit) >= bit;
      (choose(has_bit, power * factor, power), factor * factor)
    });
    choose((exponent < 0) & (aten.abs(base) != 1), 0, power)
