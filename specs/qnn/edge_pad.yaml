# Pads by repeating the first and last elements.
op: EdgePad
vendor_name: Pad
layout: axiswise
inputs:
  input: { rank: 1..=4 }
params:
  scheme: { type: u32, fixed: 3 }
  pad_amount: { type: "u32[][]", role: per_axis, untouched: [0, 0] }
outputs:
  output:
    shape: shape_with_pads(shape(input), pad_amount)
requires:
  - is_table(pad_amount, rank(input), 2)
  - zip(pad_amount, shape(input)).all(|(pad, length)| pad == [0, 0] || length > 0)
identity_when: padded_axes(pad_amount).is_empty()
fallback:
  # On the last axis, the HTP pads floats with garbage.
  - when: rank(input) > 4 || !is_float(dtype(input)) || pad_amount[-1] != [0, 0]
    decompose: |
      padded_axes(pad_amount).fold(input, |x, axis| {
        let (pad, last) = (pad_amount[axis], size(x, axis) - 1);
        let places = (-pad[0]..last + 1 + pad[1]).map(|at| clamp(at, 0, last));
        qnn.Gather(x, vector(places), axis)
      })
quant:
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
