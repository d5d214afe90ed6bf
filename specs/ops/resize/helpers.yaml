# Resizing. `sizes` and `scales` have an item for each axis after the batch and the channels.

- fn: "resized_sizes(x: Tensor, sizes: [int]?, factors: [float]?) -> [int]"
  doc: The output size of a `.vec` overload, which is given one of the two.
  body: |
    if let Some(given) = sizes {
      given
    } else {
      zip(shape(x)[2..], factors.unwrap()).map(|(length, factor)| int(length * factor))
    }

- fn: "resize_scale(factors: [float]?, at: int) -> float?"
  doc: One of the scale factors of a `.vec` overload.
  body: factors.map(|given| given[at])

- fn: "resize_step(length: int, wanted: int, scale: float?, align_corners: bool) -> float"
  doc: How far apart neighbours of the output lie in the input.
  body: |
    let given = scale.unwrap_or(0.0);
    if align_corners {
      if wanted > 1 { single(float(length - 1) / (wanted - 1)) } else { 0.0 }
    } else {
      single(if given > 0.0 { 1.0 / given } else { float(length) / wanted })
    }

- fn: "resize_sources(length: int, wanted: int, scale: float?, align_corners: bool) -> [float]"
  doc: Where each output of an interpolation lies in the input.
  body: |
    let step = resize_step(length, wanted, scale, align_corners);
    (0..wanted).map(|at| single(if align_corners { step * at } else { step * (at + 0.5) - 0.5 }))

- fn: "mix_along(x: Tensor, axis: int, rows: [[float]]) -> Tensor"
  doc: Replaces an axis by weighted sums of it, one for each row of weights.
  body: |
    let weights = cast(qnn.Reshape(vector(flatten(rows)), [len(rows), size(x, axis)]), dtype(x));
    let blocks = qnn.Reshape(x, shape_around(x, wrap_dim(x, axis)));
    // Only FullyConnected quantizes each row of weights by itself, which is worth two transposes.
    let mixed = if precision == fp16 && size(blocks, 2) > 1 {
      qnn.MatMul(weights, blocks)
    } else {
      transposed_matrices(qnn.FullyConnected(transposed_matrices(blocks), weights))
    };
    qnn.Reshape(mixed, shape(x).replace(axis, len(rows)))

- fn: "pick_along(x: Tensor, axis: int, places: [int]) -> Tensor"
  doc: These indices of an axis, with no node if they are the whole axis in order.
  body: if places == (0..size(x, axis)) { x } else { qnn.Gather(x, vector(places), axis) }

# Nearest

- fn: "resize_nearest(x: Tensor, sizes: [int], scales: [float?], offset: float) -> Tensor"
  doc: PyTorch's `nearest` with an offset of 0, and its `nearest-exact` with 0.5.
  # The HTP's op gets only whole factors, where no rounding can pick another pixel.
  body: |
    let sources = enumerate(sizes).map(|(at, wanted)| {
      let length = size(x, at + 2);
      let step = resize_step(length, wanted, scales[at], false);
      (0..wanted).map(|place| min(int(single((place + offset) * step)), length - 1))
    });
    let only_repeats = zip(sources, shape(x)[2..]).all(|(places, length)| {
      places == (0..length).map(|place| repeat(place, len(places) / length)).flatten()
    });
    if only_repeats && len(sizes) < 3 && is_float(dtype(x)) {
      let wanted = [size(x, 0)] + image_steps(sizes) + [size(x, 1)];
      qnn.ResizeNearestNeighbor(as_images(x, len(sizes)), wanted).from_images(len(sizes), x)
    } else {
      enumerate(sources).fold(x, |x, (at, places)| pick_along(x, at + 2, places))
    }

# Linear

- fn: "resize_images(images: Tensor, sizes: [int], align_corners: bool) -> Tensor"
  doc: The HTP's bilinear resize to this height and width.
  body: |
    let wanted = [size(images, 0)] + sizes + [size(images, 3)];
    qnn.ResizeBilinear(images, wanted, align_corners, !align_corners)

- fn: "resize_volumes(volumes: Tensor, sizes: [int], align_corners: bool) -> Tensor"
  doc: A trilinear resize of [N, D, H, W, C], as one of its planes and one of its depth.
  body: |
    let (batch, depth, channels) = (size(volumes, 0), size(volumes, 1), size(volumes, 4));
    let area = sizes[1] * sizes[2];
    qnn.Reshape(volumes, [batch * depth] + shape(volumes)[2..])
      .resize_images(sizes[1..], align_corners)
      .reshape([batch, depth, area, channels])
      .resize_images([sizes[0], area], align_corners)
      .reshape([batch] + sizes + [channels])

- fn: "interpolate_along(x: Tensor, axis: int, sources: [float]) -> Tensor"
  doc: Reads an axis at fractional places, each a blend of its two neighbours.
  body: |
    let last = size(x, axis) - 1;
    let places = sources.map(|source| min(max(source, 0.0), float(last)));
    let below = qnn.Gather(x, vector(places.map(|place| int(place))), axis);
    let above = qnn.Gather(x, vector(places.map(|place| min(int(place) + 1, last))), axis);
    let share = cast(along_axis(vector(places.map(|place| place - floor(place))), axis, x), dtype(x));
    below * (1 - share) + above * share

- fn: "resize_linear(x: Tensor, sizes: [int], scales: [float?], align_corners: bool) -> Tensor"
  doc: PyTorch's `linear`, `bilinear` and `trilinear`.
  body: |
    let follows_sizes = enumerate(sizes).all(|(at, wanted)| {
      let length = size(x, at + 2);
      let step = resize_step(length, wanted, scales[at], align_corners);
      wanted == length || step == resize_step(length, wanted, None, align_corners)
    });
    if !is_float(dtype(x)) {
      unresizable(x, sizes)
    } else if !follows_sizes {
      enumerate(sizes).fold(x, |x, (at, wanted)| {
        let sources = resize_sources(size(x, at + 2), wanted, scales[at], align_corners);
        if wanted == size(x, at + 2) { x } else { interpolate_along(x, at + 2, sources) }
      })
    } else if len(sizes) == 3 {
      resize_volumes(channels_last(x), sizes, align_corners).channels_first()
    } else {
      resize_images(as_images(x, len(sizes)), image_steps(sizes), align_corners).from_images(len(sizes), x)
    }

- fn: "unresizable(x: Tensor, sizes: [int]) -> Tensor"
  doc: The result of interpolating integers, which is refused.
  body: |
    let reason = "PyTorch interpolates integers in a fixed point of its own; convert them to floats first";
    unavailable(shape(x)[..2] + sizes, dtype(x), reason)

# Wider filters

- fn: "cubic_weight(distance: float, a: float) -> float"
  doc: Keys' cubic convolution kernel.
  body: |
    let d = abs(distance);
    if d < 1.0 {
      ((a + 2.0) * d - (a + 3.0)) * d * d + 1.0
    } else if d < 2.0 {
      (((d - 5.0) * d + 8.0) * d - 4.0) * a
    } else {
      0.0
    }

- fn: "resize_cubic(x: Tensor, sizes: [int], scales: [float?], align_corners: bool) -> Tensor"
  doc: PyTorch's `bicubic`. Taps beyond an edge read the edge.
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

- fn: "antialias_weight(filter: str, distance: float) -> float"
  doc: The `linear`, `cubic` or `lanczos` filter of an antialiased resize.
  body: |
    let angle = pi * distance;
    if filter == "linear" {
      max(1.0 - abs(distance), 0.0)
    } else if filter == "cubic" {
      cubic_weight(distance, -0.5)
    } else if abs(distance) >= 3.0 {
      0.0
    } else if distance == 0.0 {
      1.0
    } else {
      3.0 * sin(angle) * sin(angle / 3.0) / (angle * angle)
    }

- fn: "resize_antialiased(x: Tensor, sizes: [int], scales: [float?], align_corners: bool, filter: str) -> Tensor"
  doc: PyTorch's resize with `antialias`, whose filter widens as the image shrinks.
  body: |
    let resized = enumerate(sizes).fold(x, |x, (at, wanted)| {
      let length = size(x, at + 2);
      let step = resize_step(length, wanted, scales[at], align_corners);
      let rows = (0..wanted).map(|place| {
        let center = step * (place + 0.5) - 0.5;
        let row = (0..length).map(|tap| antialias_weight(filter, (tap - center) / max(step, 1.0)));
        let total = row.fold(0.0, |so_far, weight| so_far + weight);
        row.map(|weight| if total == 0.0 { weight } else { weight / total })
      });
      if wanted == length { x } else { mix_along(x, at + 2, rows) }
    });
    if is_float(dtype(x)) { resized } else { unresizable(x, sizes) }

# Sampling at computed places. `mode` is 0 for linear, 1 for nearest and 2 for cubic, and `padding`
# is 0 for zeros, 1 for border and 2 for reflection.

- fn: "grid_padded(places: Tensor, length: int, padding: int, align_corners: bool) -> Tensor"
  doc: Brings places into an axis, unless it is padded with zeros.
  body: |
    let (margin, span) = if align_corners { (0.0, length - 1) } else { (0.5, length) };
    let reflected = if padding == 2 && span > 0 {
      let along = places + margin;
      let period = qnn.ElementWiseFloor(along * (0.5 / span) + 0.5);
      qnn.ElementWiseAbs(along - period * (2 * span)) - margin
    } else {
      places
    };
    if padding == 0 { places } else { qnn.ReluMinMax(reflected, 0.0, float(length - 1)) }

- fn: "grid_weights(distances: Tensor, mode: int) -> Tensor"
  doc: The weights of taps at these distances. The cubic is `cubic_weight` with `a = -0.75`.
  body: |
    let d = qnn.ElementWiseAbs(distances);
    if mode == 0 {
      1 - d
    } else if mode == 1 {
      full(shape(d), 1, dtype(d))
    } else {
      choose(d < 1, (d * 1.25 - 2.25) * d * d + 1, (d - 1) * (d - 2) * (d - 2) * -0.75)
    }

- fn: "whole_and_fraction(x: Tensor, scale: float, offset: float) -> (Tensor, Tensor)"
  doc: Of `x * scale + offset`, which would lose most of its fraction as one number in fp16.
  body: |
    // So few steps that their product with the scale is exact.
    let steps = (0..8).fold(1, |steps, _| if steps * scale <= 64 { steps * 2 } else { steps });
    let coarse = qnn.ElementWiseFloor(x * steps);
    let base = coarse * (scale / steps) + offset;
    let rest = base - qnn.ElementWiseFloor(base) + (x * steps - coarse) * (scale / steps);
    (qnn.ElementWiseFloor(base) + qnn.ElementWiseFloor(rest), rest - qnn.ElementWiseFloor(rest))

- fn: "grid_taps(coordinates: Tensor, length: int, mode: int, padding: int, align_corners: bool) -> (Tensor, Tensor)"
  doc: For a row of coordinates in [-1, 1], the indices and weights of their taps on one axis.
  body: |
    let (scale, centre) = ((length - int(align_corners)) / 2.0, (length - 1) / 2.0);
    let exact = coordinates * scale + centre;
    let places = if mode == 2 { exact } else { grid_padded(exact, length, padding, align_corners) };
    let offsets = reshape(cast(vector(if mode == 2 { -1..3 } else { 0..2 }), dtype(places)), [-1, 1]);
    let is_split = precision == fp16 && mode != 1;
    let (below, fraction) = if is_split {
      whole_and_fraction(coordinates, scale, centre)
    } else {
      (qnn.ElementWiseFloor(places), places - qnn.ElementWiseFloor(places))
    };
    let taps = if mode == 1 { qnn.ElementWiseRound(places) } else { below + offsets };
    let weights = grid_weights(if is_split { fraction - offsets } else { places - taps }, mode);
    // Quantized, a whole number is only near its value, so it is kept away from every tie.
    let nudged = if precision == fp16 { taps } else { taps + 0.25 };
    let read = grid_padded(nudged, length, if (mode == 2 || is_split) && padding == 2 { 2 } else { 1 }, align_corners);
    let index = cast(if precision == fp16 { read } else { read + 0.5 }, i32);
    let is_inside = if precision == fp16 { read == taps } else { aten.abs(read - taps) < 0.5 };
    (index, if padding == 0 { choose(is_inside, weights, 0) } else { weights })

- fn: "sample_grid(x: Tensor, grid: Tensor, mode: int, padding: int, align_corners: bool) -> Tensor"
  doc: PyTorch's `grid_sample` over any number of axes, as a weighted sum of gathered pixels.
  body: |
    let (axes, points, channels) = (rank(x) - 2, product(shape(grid)[..-1]), size(x, 1));
    let images = along_axis(vector(0..size(x, 0)), 0, grid).expand(shape(grid).replace(-1, 1));
    // The points lie along the last axis, which is the one that the HTP vectorizes.
    let start = (cast(qnn.Reshape(images, [1, points]), i32), full([1, points], 1, dtype(x)));
    let (pixels, weights) = (0..axes).fold(start, |(pixels, weights), at| {
      let length = size(x, at + 2);
      let coordinates = part(transposed_matrices(as_rows(grid)), 0, axes - 1 - at, axes - at);
      let (taps, shares) = grid_taps(coordinates, length, mode, padding, align_corners);
      let (outer, joined) = (shape(pixels).insert(1, 1), [size(pixels, 0) * size(taps, 0), points]);
      (
        qnn.Reshape(qnn.Reshape(pixels * length, outer) + taps, joined),
        qnn.Reshape(qnn.Reshape(weights, outer) * shares, joined),
      )
    });
    let read = qnn.Gather(as_rows(channels_last(x)), qnn.Reshape(pixels, [numel(pixels)]), 0);
    let terms = qnn.Reshape(read, shape(pixels) + [channels]) * qnn.Reshape(weights, shape(pixels) + [1]);
    qnn.Reshape(qnn.ReduceSum(terms, [0]), shape(grid).replace(-1, channels)).channels_first()
