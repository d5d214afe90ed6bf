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
  # Integers stop at rank 4. That is enough to bring two axes together, which then move as one.
  - when: rank(input) == 5 && holds_integers(input)
    decompose: |
      let others = (0..rank(input)).remove(perm[1]);
      let first = others.insert(others.position(perm[0]) + 1, perm[1]);
      if (1..5).any(|at| perm[at] == perm[at - 1] + 1) {
        transpose_runs(input, perm)
      } else {
        transpose_runs(transpose_runs(input, first), perm.map(|axis| first.position(axis)))
      }
  # The HTP cannot compile it for a matrix of bytes that fills exactly one of its 2 KB blocks.
  - when: precision == w8a8 && shape(input).filter(|length| length > 1).sorted() == [32, 64]
    decompose: |
      let places = qnn.Transpose(qnn.Reshape(vector(0..numel(input)), shape(input)), perm);
      let picked = qnn.Gather(qnn.Reshape(input, [numel(input)]), qnn.Reshape(places, [numel(input)]), 0);
      qnn.Reshape(picked, shape(places))
quant:
  input: clips_to(output)
  output: same_as(input)
support:
  - { input: [float, q8, q16, i32, bool] }
