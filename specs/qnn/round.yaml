# Rounds halves to even.
op: ElementWiseRound
layout: elementwise
inputs:
  input: { rank: 1..=4 }
identity_when: "!is_float(dtype(input))"
fallback:
  - when: precision == fp16
    decompose: |
      let is_whole = qnn.ElementWiseEqual(qnn.ElementWiseFloor(input), input);
      qnn.ElementWiseSelect(is_whole, input, qnn.RawRound(input))
support:
  - { input: [float, q8, q16] }
