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
  - when: "!is_float(dtype(input)) || numel(input) == 0 || (rank(input) > 5 && len(padded_axes(pad_amount)) > 2)"
    decompose: padded_by_joining(input, pad_amount, pad_constant_value)
quant:
  input: clips_to(output)
  # The HTP holds the constant in the input's encoding.
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
