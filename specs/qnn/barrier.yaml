# Its input, unchanged. The library fuses nothing across it and moves nothing through it.
op: Barrier
layout: elementwise
inputs:
  input: {}
requires:
  - dtype(input) != bool
fallback:
  - decompose: qnn.ElementWiseNeg(qnn.ElementWiseNeg(input))
cases:
  - uniform(-4, 4, [2, 6, 4, 8])
