# Floats are truncated to integers, and any number but zero is true.
op: Cast
layout: elementwise
inputs:
  input: { rank: 1..=4 }
params:
  dtype: { type: dtype }
outputs:
  output: { dtype: dtype }
identity_when: dtype == dtype(input)
fallback:
  # The HTP's cast makes fractions and negative numbers false.
  - when: dtype == bool
    decompose: qnn.ElementWiseNotEqual(input, number_as(input, 0))
  - when: dtype == u8 && dtype(input) != bool
    decompose: qnn.RawCast(qnn.ElementWiseMod(qnn.Cast(input, i32), full([], 256, i32)), u8)
  # The HTP casts i64 only to and from i32, and its cast of u8 to a float gives 0 or 1.
  - when: dtype != i32 && dtype(input) != i32 && (dtype == i64 || [i64, u8].contains(dtype(input)))
    decompose: qnn.Cast(qnn.Cast(input, i32), dtype)
  # The HTP truncates in a lone cast, and rounds where it fuses the cast with the next one.
  # Quantized, a whole number is only near its value: a quarter more serves either way.
  - when: dtype == i32 && is_float(dtype(input))
    decompose: |
      let is_negative = qnn.ElementWiseLess(input, number_as(input, 0));
      let (up, down) = (qnn.ElementWiseCeil(input), qnn.ElementWiseFloor(input));
      let (up, down) = if precision == fp16 { (up, down) } else { (up - 0.25, down + 0.25) };
      qnn.RawCast(qnn.ElementWiseSelect(is_negative, up, down), i32)
  - when: precision != fp16 && dtype(input) == bool && is_float(dtype)
    decompose: qnn.ElementWiseSelect(input, full([], 1, dtype), full([], 0, dtype))
  # To or from a quantized type, the HTP copies the stored value and ignores the scale.
  - when: precision != fp16 && dtype(input) == i32 && is_float(dtype)
    decompose: qnn.RawCast(input, f32)
support:
  - { input: [float, q8, q16] }
  - { input: i32, output: [float, i32, i64] }
  - { input: [i64, u8], output: i32 }
  - { input: bool, output: [float, i32, u8] }
