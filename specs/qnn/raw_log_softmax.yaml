# The HTP's own op. In floats, a logit far below the largest spoils its whole row.
op: RawLogSoftmax
vendor_name: LogSoftmax
inputs:
  input: { rank: 2 }
params:
  axis: { type: u32, fixed: 1 }
requires:
  - rank(input) == 2 && is_float(dtype(input))
support:
  - { input: [q8, q16] }
