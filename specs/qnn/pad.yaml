# Pads with a constant. `pad_amount` has `[before, after]` for each axis.
op: Pad
layout: axiswise
inputs:
  input: {}
params:
  scheme: { type: u32, fixed: 0 }
  pad_amount: { type: "u32[][]", role: per_axis, untouched: [0, 0] }
  pad_constant_value: { type: element, default: 0 }
outputs:
  output:
    shape: shape_with_pads(shape(input), pad_amount)
requires:
  - is_table(pad_amount, rank(input), 2)
identity_when: padded_axes(pad_amount).is_empty()
fallback:
  # If the HTP pads only the end of the last axis, any other padding leaves garbage in that end.
  - when: >-
      !is_float(dtype(input)) || numel(input) == 0
      || (pad_amount[-1][0] == 0 && pad_amount[-1][1] > 0)
      || (rank(input) > 5 && len(padded_axes(pad_amount)) > 2)
    decompose: |
      padded_axes(pad_amount).fold(input, |x, axis| {
        let sides = pad_amount[axis].map(|amount| {
          full(shape(x).replace(axis, amount), pad_constant_value, dtype(x))
        });
        qnn.Concat([sides[0], x, sides[1]], axis)
      })
quant:
  input: clips_to(output)
  # The HTP holds the constant in the input's encoding.
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
