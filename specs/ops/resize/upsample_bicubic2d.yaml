- op: aten::upsample_bicubic2d(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor
  rules:
    - when: "!is_float(dtype(self))"
      decompose: unresizable(self, output_size)
    - decompose: resize_cubic(self, output_size, [scales_h, scales_w], align_corners)
  cases:
    - randn(1, 2, 4, 5), [8, 10], false
    - randn(1, 2, 4, 5), [7, 3], true
    - randn(1, 2, 4, 5), [4, 1], true
    - { args: "randint(255, [1, 1, 2, 3]).to(u8), [4, 4], false", rejects: convert them to floats }

- op: aten::upsample_bicubic2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  rules:
    - decompose: |
        let sizes = resized_sizes(input, output_size, scale_factors);
        aten.upsample_bicubic2d(input, sizes, align_corners, resize_scale(scale_factors, 0), resize_scale(scale_factors, 1))
  cases:
    - randn(1, 2, 4, 5), None, false, [1.2, 1.7]
    - randn(1, 2, 4, 5), [3, 5], false, None

- fn: "resize_cubic(x: Tensor, sizes: [int], scales: [float?], align_corners: bool) -> Tensor"
  doc: PyTorch's `bicubic`. Taps beyond an edge read the edge.
  released: true
  body: |
    enumerate(sizes).fold(x, |x, (at, wanted)| {
      let length = size(x, at + 2);
      let sources = resize_sources(length, wanted, scales[at], align_corners);
      let rows = sources.map(|source| {
        let below = int(floor(source));
        ((below - 1)..(below + 3)).fold(repeat(0.0, length), |row, tap| {
          let place = clamp(tap, 0, length - 1);
          row.replace(place, row[place] + cubic_weight(source - tap, -0.75))
        })
      });
      if sources == (0..length).map(|place| float(place)) { x } else { mix_along(x, at + 2, rows) }
    })
