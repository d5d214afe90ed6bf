# The HTP's own op, which puts the last of equal values first. It compares integers in f32.
op: RawTopK
vendor_name: TopK
inputs:
  input: { rank: 1..=4 }
params:
  k: { type: u32 }
  largest: { type: bool, default: true }
outputs:
  values:
    shape: shape(input).replace(-1, k)
  indices:
    shape: shape(input).replace(-1, k)
    dtype: i32
requires:
  - rank(input) > 0 && k >= 0 && k <= size(input, -1)
quant:
  values: same_as(input)
support:
  - { input: [float, q8, q16, i32], indices: i32 }
samples:
  - cycle([3.0, -2.0, 0.0, 4.0, -4.0, 1.0, 2.0], [2, 3, 4, 7]), k = 3
  - cycle([3.0, -2.0, 0.0, 4.0, -4.0, 1.0, 2.0], [2, 7]), k = 7, largest = false
