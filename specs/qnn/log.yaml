op: ElementWiseLog
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  - when: precision == fp16
    decompose: |
      let is_zero = qnn.ElementWiseEqual(input, number_as(input, 0));
      qnn.ElementWiseSelect(is_zero, number_as(input, -inf), qnn.RawLog(input))
  - when: precision != w8a8
    decompose: qnn.RawLog(input)
support:
  - { input: [float, q8] }
