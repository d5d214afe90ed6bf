# Each row of `indices` names the slice of `data` that a slice of `updates` goes to. No index may be
# negative.
op: ScatterNd
inputs:
  data: {}
  indices: { below: "shape(data)[..size(indices, -1)]" }
  updates: { like: data }
params:
  # 0 replaces, 1 adds and 2 multiplies.
  reduction: { type: u32, default: 0 }
requires:
  - holds_integers(indices) && rank(indices) > 0
  - size(indices, -1) > 0 && size(indices, -1) <= rank(data)
  - shape(updates) == shape(indices)[..-1] + shape(data)[size(indices, -1)..]
  - reduction >= 0 && reduction <= 2
identity_when: numel(updates) == 0
quant:
  updates: same_as(data)
  output: same_as(data)
support:
  - { data: [float, q8, q16, i32], indices: i32 }
samples:
  - uniform(-4, 4, [2, 3, 6, 4, 8]), cycle([1, 2, 0, 0, 1, 1], [3, 2]).to(i32), uniform(-2, 2, [3, 6, 4, 8])
  - uniform(-4, 4, [2, 3, 6, 4, 8]), cycle([1, 2, 0, 0, 1, 1], [3, 2]).to(i32), uniform(-2, 2, [3, 6, 4, 8]), reduction = 1
  - uniform(-4, 4, [2, 3, 6, 4, 8]), cycle([1, 2, 0, 0, 1, 1], [3, 2]).to(i32), uniform(-2, 2, [3, 6, 4, 8]), reduction = 2
