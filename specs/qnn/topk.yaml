# The best `k` of the last axis, best first. Equal values stay in order, as in a stable sort.
op: TopK
inputs:
  input: {}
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
fallback:
  - decompose: |
      let (length, sizes) = (size(input, -1), shape(input).replace(-1, k));
      let backwards = qnn.Gather(as_rows(input), vector((0..length).reversed()), 1);
      let (best, places) = qnn.RawTopK(backwards, k, largest);
      let forwards = qnn.ElementWiseSubtract(number_as(places, length - 1), places);
      (qnn.Reshape(best, sizes), qnn.Reshape(forwards, sizes))
quant:
  values: same_as(input)
cases:
  - cycle([1.0, 3.0, 1.0, 3.0, -2.0], [2, 2, 2, 2, 9]), k = 5
  - cycle([1, 3, 1, 3, -2], [2, 2, 2, 2, 9]).to(i32), k = 9, largest = false
