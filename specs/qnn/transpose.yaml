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
quant:
  input: clips_to(output)
  output: same_as(input)
support:
  - { input: [float, q8, q16, i32, bool] }
