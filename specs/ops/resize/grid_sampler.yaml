- op: aten::grid_sampler(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    - when: rank(input) == 4
      decompose: aten.grid_sampler_2d(input, grid, interpolation_mode, padding_mode, align_corners)
    - decompose: sampled(input, grid, Sampling(Interpolation(interpolation_mode), Padding(padding_mode), align_corners))
  cases:
    - randn(1, 2, 4, 5), rand(1, 3, 3, 2) * 2 - 1, 0, 0, false
    - randn(1, 2, 3, 3, 4), rand(1, 2, 2, 3, 3) * 2 - 1, 0, 1, true

- op: aten::grid_sampler_2d(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    # The HTP has no bicubic mode.
    - when: Interpolation(interpolation_mode) == Interpolation.cubic
      decompose: sampled(input, grid, Sampling(Interpolation(interpolation_mode), Padding(padding_mode), align_corners))
    - decompose: qnn.GridSample(channels_last(input), grid, interpolation_mode, padding_mode, align_corners).channels_first()
  cases:
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 0, 0, true
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 0, 2, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 1, 1, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 1, 0, true
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 2, 0, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 2, 2, true

- op: aten::grid_sampler_3d(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    - when: quantized
      reject: the HTP samples only images, and a quantized grid cannot become indices; use the precision fp16
    - decompose: sampled(input, grid, Sampling(Interpolation(interpolation_mode), Padding(padding_mode), align_corners))
  cases:
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 0, 0, false
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 0, 2, false
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 1, 0, true

- modes: Interpolation(linear, nearest, cubic)
- modes: Padding(zeros, border, reflection)
- record: "Sampling(interpolation: Interpolation, padding: Padding, align_corners: bool)"

- record: "Neighbours(pixels: Tensor, distances: Tensor)"
  doc: The pixels around some places on one axis, which may lie outside it. It has a row for each tap.

- record: "Taps(indices: Tensor, weights: Tensor)"
  doc: The pixels to read and their shares, with a row for each tap and a column for each point.

- fn: "sampled(x: Tensor, grid: Tensor, how: Sampling) -> Tensor"
  doc: PyTorch's `grid_sample` over any number of axes, as a weighted sum of gathered pixels.
  body: |
    let (axes, points, channels) = (rank(x) - 2, product(shape(grid)[..-1]), size(x, 1));
    let images = along_axis(vector(0..size(x, 0)), 0, grid).expand(shape(grid).replace(-1, 1));
    // The points lie along the last axis, which is the one that the HTP vectorizes.
    let start = Taps(cast(qnn.Reshape(images, [1, points]), i32), full([1, points], 1, dtype(x)));
    let taps = (0..axes).fold(start, |outer, at| {
      let length = size(x, at + 2);
      let coordinates = part(transposed_matrices(as_rows(grid)), 0, axes - 1 - at, axes - at);
      crossed(outer, taps_on_axis(coordinates, length, how), length)
    });
    let sizes = shape(taps.indices);
    let read = qnn.Gather(as_rows(channels_last(x)), qnn.Reshape(taps.indices, [product(sizes)]), 0);
    let terms = qnn.Reshape(read, sizes + [channels]) * qnn.Reshape(taps.weights, sizes + [1]);
    qnn.Reshape(qnn.ReduceSum(terms, [0]), shape(grid).replace(-1, channels)).channels_first()

- fn: "crossed(outer: Taps, inner: Taps, length: int) -> Taps"
  doc: Each tap of the axes so far with each tap of the next, which has this length.
  body: |
    let apart = shape(outer.indices).insert(1, 1);
    let joined = [size(outer.indices, 0) * size(inner.indices, 0), size(outer.indices, 1)];
    Taps(
      indices = qnn.Reshape(qnn.Reshape(outer.indices * length, apart) + inner.indices, joined),
      weights = qnn.Reshape(qnn.Reshape(outer.weights, apart) * inner.weights, joined),
    )

- fn: "taps_on_axis(coordinates: Tensor, length: int, how: Sampling) -> Taps"
  doc: For a row of coordinates in [-1, 1].
  body: |
    let (scale, centre) = ((length - int(how.align_corners)) / 2.0, (length - 1) / 2.0);
    let exact = coordinates * scale + centre;
    // Otherwise it is the pixels that are padded, once they are known.
    let pads_places = match how.interpolation { nearest => true, linear => quantized, cubic => false };
    let places = if pads_places { padded(exact, length, how.padding, how.align_corners) } else { exact };
    let offsets = if how.interpolation == Interpolation.cubic { -1..3 } else { 0..2 };
    let offsets = reshape(cast(vector(offsets), dtype(places)), [-1, 1]);
    let near = if how.interpolation == Interpolation.nearest {
      let pixels = qnn.ElementWiseRound(places);
      Neighbours(pixels, places - pixels)
    } else if quantized {
      let pixels = qnn.ElementWiseFloor(places) + offsets;
      Neighbours(pixels, places - pixels)
    } else {
      let (below, fraction) = whole_and_fraction(coordinates, scale, centre);
      Neighbours(below + offsets, fraction - offsets)
    };
    let weights = weights_at(near.distances, how.interpolation);
    within_axis(near.pixels, weights, length, how, how.padding == Padding.reflection && !pads_places)

- fn: "within_axis(pixels: Tensor, weights: Tensor, length: int, how: Sampling, reflects: bool) -> Taps"
  doc: Taps that read only pixels of the axis.
  body: |
    let edge = if reflects { Padding.reflection } else { Padding.border };
    // Quantized, a whole number is only near its value, so it is kept away from every tie.
    let read = padded(if quantized { pixels + 0.25 } else { pixels }, length, edge, how.align_corners);
    let indices = cast(if quantized { read + 0.5 } else { read }, i32);
    let is_inside = if quantized { aten.abs(read - pixels) < 0.5 } else { read == pixels };
    Taps(indices, if how.padding == Padding.zeros { choose(is_inside, weights, 0) } else { weights })

- fn: "padded(places: Tensor, length: int, padding: Padding, align_corners: bool) -> Tensor"
  doc: Brings places into an axis, unless it is padded with zeros.
  body: |
    match padding {
      zeros => places,
      border => qnn.ReluMinMax(places, 0.0, float(length - 1)),
      reflection => qnn.ReluMinMax(reflected(places, length, align_corners), 0.0, float(length - 1)),
    }

- fn: "reflected(places: Tensor, length: int, align_corners: bool) -> Tensor"
  doc: Mirrors places at the centres of the end pixels, or at their outer edges.
  body: |
    let (margin, span) = if align_corners { (0.0, length - 1) } else { (0.5, length) };
    if span == 0 {
      places
    } else {
      let along = places + margin;
      let period = qnn.ElementWiseFloor(along * (0.5 / span) + 0.5);
      qnn.ElementWiseAbs(along - period * (2 * span)) - margin
    }

- fn: "weights_at(distances: Tensor, interpolation: Interpolation) -> Tensor"
  doc: The cubic is `cubic_weight` with `a = -0.75`.
  body: |
    let d = qnn.ElementWiseAbs(distances);
    match interpolation {
      linear => 1 - d,
      nearest => full(shape(d), 1, dtype(d)),
      cubic => choose(d < 1, (d * 1.25 - 2.25) * d * d + 1, (d - 1) * (d - 2) * (d - 2) * -0.75),
    }

- fn: "whole_and_fraction(x: Tensor, scale: float, offset: float) -> (Tensor, Tensor)"
  doc: Of `x * scale + offset`, which would lose most of its fraction as one number in fp16.
  released: true
  body: |
    // So few steps that their product with the scale is exact.
    let steps = (0..8).fold(1, |steps, _| if steps * scale <= 64 { steps * 2 } else { steps });
    let coarse = qnn.ElementWiseFloor(x * steps);
    let base = coarse * (scale / steps) + offset;
    let rest = base - qnn.ElementWiseFloor(base) + (x * steps - coarse) * (scale / steps);
    (qnn.ElementWiseFloor(base) + qnn.ElementWiseFloor(rest), rest - qnn.ElementWiseFloor(rest))

# Users' specs may call these.

- fn: "grid_padded(places: Tensor, length: int, padding: int, align_corners: bool) -> Tensor"
  released: true
  body: padded(places, length, Padding(padding), align_corners)

- fn: "grid_weights(distances: Tensor, mode: int) -> Tensor"
  released: true
  body: weights_at(distances, Interpolation(mode))

- fn: "grid_taps(coordinates: Tensor, length: int, mode: int, padding: int, align_corners: bool) -> (Tensor, Tensor)"
  released: true
  body: |
    let taps = taps_on_axis(coordinates, length, Sampling(Interpolation(mode), Padding(padding), align_corners));
    (taps.indices, taps.weights)

- fn: "sample_grid(x: Tensor, grid: Tensor, mode: int, padding: int, align_corners: bool) -> Tensor"
  released: true
  body: sampled(x, grid, Sampling(Interpolation(mode), Padding(padding), align_corners))
