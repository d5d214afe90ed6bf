# Axis `i` of the output is axis `perm[i]` of the input.
op: Transpose
inputs:
  input: {}
params:
  perm: { type: "u32[]" }
outputs:
  output:
    shape: perm.map(|axis| shape(input)[axis])
requires:
  - perm.sorted() == (0..rank(input))
identity_when: perm == perm.sorted()
fallback:
  - when: exceeds_transpose_rank(input) && len(runs_of(perm)) < rank(input)
    decompose: transpose_runs(input, perm)
  # Bringing two axes together takes rank 4 at most, and they then move as one.
  - when: exceeds_transpose_rank(input)
    decompose: |
      let others = (0..rank(input)).remove(perm[1]);
      let first = others.insert(others.position(perm[0]) + 1, perm[1]);
      transpose_runs(transpose_runs(input, first), perm.map(|axis| first.position(axis)))
quant:
  output: same_as(input)
support:
  - { input: [float, q8, q16, i32, bool] }
