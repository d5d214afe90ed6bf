# The HTP holds an infinity, and any value beyond fp16, as a NaN, so it is true for those too.
op: IsNan
layout: elementwise
inputs:
  input: { rank: 1..=4 }
outputs:
  output: { dtype: bool }
requires:
  - is_float(dtype(input))
fallback:
  - when: "!quantized"
    sdk: "<2.37"
    decompose: qnn.ElementWiseNot(qnn.ElementWiseLess(qnn.ElementWiseAbs(input) * 0.5, number_as(input, 32768)))
support:
  - input: float
    output: bool
    sdk: ">=2.37"
    source: https://github.com/pytorch/executorch/tree/main/backends/qualcomm
samples:
  - cycle([1.0, nan, 0.0], [2, 6, 4, 8])
cases:
  - tensor([1.0, nan, 0.0])
