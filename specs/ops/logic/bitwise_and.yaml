- op: aten::bitwise_and.Tensor(Tensor self, Tensor other) -> Tensor
  let:
    operands: promoted(self, other)
  rules:
    - when: needs_bit_arithmetic(self, other)
      decompose: common_bits(operands.0, operands.1)
    - decompose: qnn.ElementWiseAnd(operands.0, operands.1)
  cases:
    - randbool(2, 6), randbool(6)
    - randint(-2000000000, 2000000000, [2, 4]), randint(-2000000000, 2000000000, [4])

- op: aten::bitwise_and.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    # A mask of the lowest bits.
    - when: (1..31).any(|bits| other == pow(2, bits) - 1) && [i32, i64].contains(dtype(self))
      decompose: aten.remainder.Scalar(self, int(other) + 1)
    - decompose: aten.bitwise_and.Tensor(self, other)
  cases:
    - randint(-99, 99, [6]), -6
    - randbool(6), true
    - randint(-99, 99, [6]), 15

- fn: "common_bits(lhs: Tensor, rhs: Tensor) -> Tensor"
  doc: The bitwise and of 32-bit integers, by arithmetic. It goes by halves, as the HTP sums in `f32`.
  released: true
  body: |
    let places = (0..16).map(|bit| int(pow(2, bit)));
    let (lhs_high, lhs_low) = floored_division(lhs, 65536);
    let (rhs_high, rhs_low) = floored_division(rhs, 65536);
    let high = shared_places(lhs_high, rhs_high, places.replace(15, -32768));
    high * 65536 + shared_places(lhs_low, rhs_low, places)

- fn: "shared_places(lhs: Tensor, rhs: Tensor, values: [int]) -> Tensor"
  doc: The sum of the values of the bits that both have. Each value is a power of two, or its negative.
  released: true
  body: |
    let worth = cast(vector(values), dtype(lhs));
    let bits = [lhs, rhs].map(|x| {
      floored_division(reshape(x, shape(x) + [1]), aten.abs(worth) * 2).1 >= aten.abs(worth)
    });
    let shared = choose(bits[0] & bits[1], worth, 0);
    reshape(qnn.ReduceSum(shared, [rank(shared) - 1]), shape(shared)[..-1])
