- fn: "pad_pairs(x: Tensor, pad: [int]) -> [[int]]"
  doc: The `[before, after]` of each axis, from PyTorch's list, which starts at the last axis.
  local: true
  released: true
  body: (0..rank(x)).reversed().map(|nth| if 2 * nth < len(pad) { pad[2 * nth..2 * nth + 2] } else { [0, 0] })

- fn: "growing_pads(x: Tensor, pad: [int]) -> [[int]]"
  doc: As `pad_pairs`, with 0 for each negative pad.
  body: pad_pairs(x, pad.map(|amount| max(amount, 0)))

- fn: "crop_negative_pads(x: Tensor, pad: [int]) -> Tensor"
  doc: Takes off what the negative pads of PyTorch's list remove.
  body: |
    let cuts = zip(pad_pairs(x, pad.map(|amount| min(amount, 0))), shape(x));
    qnn.StridedSlice(x, cuts.map(|(cut, length)| [-cut[0], length + cut[1], 1]))
