# `input` is [N, H, W, C]. Padding never wins, and the number of windows is rounded down.
op: PoolMax2d
inputs:
  input: { rank: 4 }
params:
  filter_size: { type: "u32[]" }
  stride: { type: "u32[]" }
  pad_amount: { type: "u32[][]" }
outputs:
  output:
    shape: shape_of_windows(input, filter_size, stride, pad_amount, size(input, -1))
requires:
  - rank(input) == 4
  - windows_fit(input, filter_size, stride, pad_amount)
identity_when: (filter_size + stride).all(|step| step == 1) && padded_axes(pad_amount).is_empty()
fallback:
  # With an even window and padding before it, the HTP reads zeros past the far edge.
  - when: zip(filter_size, pad_amount).any(|(length, pad)| length % 2 == 0 && pad[0] > 0)
    decompose: |
      let padded = qnn.EdgePad(input, [[0, 0]] + pad_amount + [[0, 0]]);
      qnn.PoolMax2d(padded, filter_size, stride, repeat([0, 0], 2))
quant:
  input: clips_to(output)
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
