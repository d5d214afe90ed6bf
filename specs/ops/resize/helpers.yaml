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
  local: true
  released: true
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
    let mixed = if !quantized && size(blocks, 2) > 1 {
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
  local: true
  released: true
  body: |
    let wanted = [size(images, 0)] + sizes + [size(images, 3)];
    qnn.ResizeBilinear(images, wanted, align_corners, !align_corners)

- fn: "resize_volumes(volumes: Tensor, sizes: [int], align_corners: bool) -> Tensor"
  doc: A trilinear resize of [N, D, H, W, C], as one of its planes and one of its depth.
  local: true
  released: true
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
  local: true
  released: true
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

- fn: "antialias_weight(filter: str, distance: float) -> float"
  doc: The `linear`, `cubic` or `lanczos` filter of an antialiased resize.
  local: true
  released: true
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
