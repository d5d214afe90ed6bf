fault: convolution_3d_with_many_taps
doc: It cannot compile a filter whose taps, at 2 KB each, overflow the VTCM.
occurs:
  - { precision: fp16 }
match: qnn.Conv3d(x, filter, bias, stride, pads, [1, 1, 1], groups)
let:
  depth: size(filter, 0)
when: depth > 1 && product(shape(filter)[..3]) > 1024
workaround: |
  let padded = zero_padded(x, [pads[0], [0, 0], [0, 0]]);
  sum_of([(0, depth / 2), (depth / 2, depth)].map(|(first, end)| {
    let read = slice_one_axis(padded, 1, [first, size(padded, 1) - depth + end, 1]);
    let taps = slice_one_axis(filter, 0, [first, end, 1]);
    qnn.Conv3d(read, taps, if first == 0 { bias } else { None }, stride, pads.replace(0, [0, 0]), [1, 1, 1], groups)
  }))
reproducers:
  - |
    qnn.Conv3d(randn(1, 21, 20, 20, 1), constant(randn(20, 20, 20, 1, 2)), constant(randn(2)), [1, 1, 1], [[1, 0], [0, 0], [0, 0]], [1, 1, 1])
