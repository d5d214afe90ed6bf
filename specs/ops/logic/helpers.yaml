- fn: "comparable(lhs: Tensor, rhs: Tensor) -> (Tensor, Tensor)"
  doc: Both promoted, and held within fp16, as the HTP compares anything beyond that as a NaN.
  body: |
    let (lhs, rhs) = promoted(lhs, rhs);
    if precision == fp16 && is_float(dtype(lhs)) && !(is_constant(lhs) && is_constant(rhs)) {
      (qnn.ReluMinMax(lhs, -65504, 65504), qnn.ReluMinMax(rhs, -65504, 65504))
    } else {
      (lhs, rhs)
    }

- fn: "common_bits(lhs: Tensor, rhs: Tensor) -> Tensor"
  doc: The bitwise and of 32-bit integers, by arithmetic. It goes by halves, as the HTP sums in `f32`.
  body: |
    let places = (0..16).map(|bit| int(pow(2, bit)));
    let (lhs_high, lhs_low) = floored_division(lhs, 65536);
    let (rhs_high, rhs_low) = floored_division(rhs, 65536);
    let high = shared_places(lhs_high, rhs_high, places.replace(15, -32768));
    high * 65536 + shared_places(lhs_low, rhs_low, places)

- fn: "shared_places(lhs: Tensor, rhs: Tensor, values: [int]) -> Tensor"
  doc: The sum of the values of the bits that both have. Each value is a power of two, or its negative.
  body: |
    let worth = cast(vector(values), dtype(lhs));
    let bits = [lhs, rhs].map(|x| {
      floored_division(reshape(x, shape(x) + [1]), aten.abs(worth) * 2).1 >= aten.abs(worth)
    });
    let shared = choose(bits[0] & bits[1], worth, 0);
    reshape(qnn.ReduceSum(shared, [rank(shared) - 1]), shape(shared)[..-1])

- fn: "needs_bit_arithmetic(lhs: Tensor, rhs: Tensor) -> bool"
  doc: Whether a bitwise op is on integers and cannot be folded. The HTP has such ops only for bools.
  body: result_type(lhs, rhs) != bool && !(is_constant(lhs) && is_constant(rhs))
