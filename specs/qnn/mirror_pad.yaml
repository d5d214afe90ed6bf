# Pads by reflection about the first and last elements, which are not repeated.
op: MirrorPad
vendor_name: Pad
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  scheme: { type: u32, fixed: 2 }
  pad_amount: { type: "u32[][]", role: per_axis, untouched: [0, 0] }
outputs:
  output:
    shape: shape_with_pads(shape(input), pad_amount)
requires:
  - is_table(pad_amount, rank(input), 2)
  - zip(pad_amount, shape(input)).all(|(pad, length)| pad == [0, 0] || max(pad[0], pad[1]) < length)
identity_when: padded_axes(pad_amount).is_empty()
fallback:
  - when: rank(input) > 4 || !is_float(dtype(input))
    decompose: |
      padded_axes(pad_amount).fold(input, |x, axis| {
        let (pad, last) = (pad_amount[axis], size(x, axis) - 1);
        let places = (-pad[0]..last + 1 + pad[1]).map(|at| last - abs(last - abs(at)));
        qnn.Gather(x, vector(places), axis)
      })
quant:
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), pad_amount = [[1, 0], [2, 1], [0, 3], [2, 2]]
cases:
  - randint(-3, 4, [2, 3, 4, 5, 6]).to(i32), pad_amount = [[0, 0], [2, 2], [0, 0], [3, 1], [1, 5]]
