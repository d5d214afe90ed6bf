# `input` is [N, H, W, C]. The number of windows is rounded down: the HTP's other mode is not
# PyTorch's `ceil_mode`.
op: PoolAvg2d
inputs:
  input: { rank: 4 }
params:
  filter_size: { type: "u32[]" }
  stride: { type: "u32[]" }
  pad_amount: { type: "u32[][]" }
  count_pad_for_edges: { type: bool }
outputs:
  output:
    shape: shape_of_windows(input, filter_size, stride, pad_amount, size(input, -1))
requires:
  - rank(input) == 4 && is_float(dtype(input))
  - windows_fit(input, filter_size, stride, pad_amount)
identity_when: (filter_size + stride).all(|step| step == 1) && padded_axes(pad_amount).is_empty()
fallback:
  # The HTP pads rightly only for square, odd, centred, overlapping windows that fit.
  - when: |
      let (side, half) = (filter_size[0], filter_size[0] / 2);
      let is_centred = side % 2 == 1 && filter_size[1] == side && flatten(pad_amount).all(|pad| pad == half);
      let is_plain = is_centred && stride.all(|step| step < side) && !window_outgrows(input, filter_size);
      let is_padded = count_pad_for_edges || !padded_axes(pad_amount).is_empty();
      (is_padded && !is_plain) || has_constant_border(input)
    decompose: |
      if count_pad_for_edges || padded_axes(pad_amount).is_empty() {
        mean_with_zeros(input, filter_size, stride, pad_amount)
      } else {
        mean_without_zeros(input, filter_size, stride, pad_amount)
      }
support:
  - { input: [float, q8, q16] }
