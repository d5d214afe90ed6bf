# The HTP's IsInf does not compile on `f32` tensors. It holds an infinity, a NaN and any value
# beyond fp16 alike, and its IsNan is true for all of them.
op: IsInf
vendor_name: IsNan
layout: elementwise
inputs:
  input: { rank: 1..=4 }
outputs:
  output: { dtype: bool }
requires:
  - is_float(dtype(input))
meaning: qnn.ElementWiseEqual(qnn.ElementWiseAbs(input), full([], inf, dtype(input)))
fallback:
  - when: "!quantized"
    sdk: "<2.37"
    decompose: |
      let magnitude = qnn.ElementWiseAbs(qnn.ReluMinMax(input, -65504, 65504));
      qnn.ElementWiseEqual(magnitude, number_as(input, 65504))
support:
  - input: float
    output: bool
    sdk: ">=2.37"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
samples:
  - cycle([1.0, inf, -inf], [2, 6, 4, 8])
cases:
  - tensor([1.0, inf, -inf])
