# Windows. A table of windows has, for each pooled axis and each output, the indices that it reads.

- fn: "pool_stride(stride: [int], kernel: [int]) -> [int]"
  doc: A pool's `stride` in full. It defaults to the kernel.
  local: true
  released: true
  body: if stride.is_empty() { kernel } else { for_each_axis(stride, len(kernel)) }

- fn: "pool_pads(x: Tensor, spans: [int], stride: [int], padding: [int], ceil_mode: bool) -> [[int]]"
  doc: The `[before, after]` padding at which rounding down gives as many windows as PyTorch has.
  local: true
  released: true
  body: |
    enumerate(for_each_axis(padding, len(spans))).map(|(at, pad)| {
      let length = size(x, at - len(spans));
      let overhang = (spans[at] - length - 2 * pad) % stride[at];
      let starts_inside = pad + overhang < spans[at];
      [pad, if ceil_mode && starts_inside { pad + overhang } else { pad }]
    })

- fn: "sliding_windows(x: Tensor, kernel: [int], stride: [int], pads: [[int]], dilation: [int]) -> [[[int]]]"
  doc: The table of a pool's windows, without their padding.
  local: true
  released: true
  body: |
    enumerate(window_spans(kernel, dilation)).map(|(at, span)| {
      let length = size(x, at - len(kernel));
      (0..(length + sum(pads[at]) - span) / stride[at] + 1).map(|window| {
        (0..kernel[at])
          .map(|tap| window * stride[at] + tap * dilation[at] - pads[at][0])
          .filter(|index| index >= 0 && index < length)
      })
    })

- fn: "adaptive_windows(x: Tensor, sizes: [int]) -> [[[int]]]"
  doc: The table of an adaptive pool's windows.
  local: true
  released: true
  body: |
    zip(shape(x)[-len(sizes)..], sizes).map(|(length, wanted)| {
      (0..wanted).map(|at| (at * length / wanted)..(((at + 1) * length + wanted - 1) / wanted))
    })

- fn: "even_kernel(x: Tensor, sizes: [int]) -> [int]?"
  doc: The one kernel of an adaptive pool, if its windows tile the input.
  local: true
  released: true
  body: |
    let pairs = zip(shape(x)[-len(sizes)..], sizes);
    if pairs.all(|(length, wanted)| wanted > 0 && length >= wanted && length % wanted == 0) {
      pairs.map(|(length, wanted)| length / wanted)
    } else {
      None
    }

- fn: "window_matrix(windows: [[int]]) -> Tensor"
  doc: The windows of one axis as rows. A short one repeats its last index, which no maximum notices.
  local: true
  released: true
  body: |
    let width = windows.fold(1, |widest, window| max(widest, len(window)));
    let rows = windows.map(|window| window + repeat(window[-1], width - len(window)));
    qnn.Reshape(vector(flatten(rows)), [len(windows), width])

# Maxima

- fn: "max_of_windows(x: Tensor, table: [[[int]]]) -> Tensor"
  doc: The largest element of each window, found one axis at a time.
  local: true
  released: true
  body: |
    enumerate(table).fold(x, |x, (at, windows)| {
      let (axis, places) = (rank(x) - len(table) + at, window_matrix(windows));
      let read = pick_along(x, axis, ints(places));
      let split = qnn.Reshape(read, shape(x)[..axis] + shape(places) + shape(x)[axis + 1..]);
      qnn.Reshape(qnn.ReduceMax(split, [axis + 1]), shape(x).replace(axis, len(windows)))
    })

- fn: "argmax_of_windows(x: Tensor, table: [[[int]]]) -> Tensor"
  doc: Where each window has its first largest element, as an index into the flattened pooled axes.
  local: true
  released: true
  body: |
    let (batch, lengths) = (shape(x)[..-len(table)], shape(x)[-len(table)..]);
    let places = zip(table, lengths).fold(full([1, 1], 0, i64), |outer, (windows, length)| {
      outer_places(outer, window_matrix(windows), length)
    });
    let flat = qnn.Reshape(places, [numel(places)]);
    let read = qnn.Gather(qnn.Reshape(x, [product(batch), product(lengths)]), flat, 1);
    let taps = qnn.Argmax(qnn.Reshape(read, [product(batch)] + shape(places)), 2);
    let starts = qnn.Reshape(vector(0..size(places, 0)), [size(places, 0), 1]) * size(places, 1);
    let found = qnn.Gather(flat, qnn.Reshape(taps + cast(starts, i32), [numel(taps)]), 0);
    qnn.Reshape(found, batch + table.map(|windows| len(windows)))

- fn: "outer_places(outer: Tensor, inner: Tensor, length: int) -> Tensor"
  doc: Joins the window matrices of two axes into one for both, flattened. The second has this length.
  local: true
  released: true
  body: |
    let starts = qnn.Reshape(outer * length, [size(outer, 0), 1, size(outer, 1), 1]);
    let places = starts + qnn.Reshape(inner, [1, size(inner, 0), 1, size(inner, 1)]);
    qnn.Reshape(places, zip(shape(outer), shape(inner)).map(|(rows, columns)| rows * columns))

- fn: "max_pool_windows(x: Tensor, kernel: [int], stride: [int], padding: [int], dilation: [int], ceil_mode: bool) -> [[[int]]]"
  doc: The table of windows for the arguments of a max pool.
  local: true
  released: true
  body: |
    let (stride, dilation) = (pool_stride(stride, kernel), for_each_axis(dilation, len(kernel)));
    let pads = pool_pads(x, window_spans(kernel, dilation), stride, padding, ceil_mode);
    sliding_windows(x, kernel, stride, pads, dilation)

- fn: "max_pool(x: Tensor, kernel: [int], stride: [int], padding: [int], dilation: [int], ceil_mode: bool) -> (Tensor, Tensor)"
  doc: The values and indices of PyTorch's max pool over as many axes as `kernel` has.
  body: |
    let table = max_pool_windows(x, kernel, stride, padding, dilation, ceil_mode);
    if flatten(table).any(|window| window.is_empty()) {
      let sizes = shape(x)[..-len(kernel)] + table.map(|windows| len(windows));
      let reason = "a dilated window reads only padding, so it has no maximum";
      (unavailable(sizes, dtype(x), reason), unavailable(sizes, i64, reason))
    } else if is_float(dtype(x)) && dilation.all(|step| step == 1) {
      let stride = pool_stride(stride, kernel);
      let pads = image_pads(pool_pads(x, kernel, stride, padding, ceil_mode));
      let images = as_images(x, len(kernel));
      let pooled = if len(kernel) == 3 {
        qnn.PoolMax3d(images, kernel, stride, pads)
      } else {
        qnn.PoolMax2d(images, image_steps(kernel), image_steps(stride), pads)
      };
      (from_images(pooled, len(kernel), x), argmax_of_windows(x, table))
    } else {
      (max_of_windows(x, table), argmax_of_windows(x, table))
    }

- fn: "adaptive_max_pool(x: Tensor, sizes: [int]) -> (Tensor, Tensor)"
  doc: The values and indices of PyTorch's adaptive max pool over the last axes.
  body: |
    let table = adaptive_windows(x, sizes);
    if sizes.all(|length| length == 1) {
      (qnn.ReduceMax(x, (rank(x) - len(sizes))..rank(x)), argmax_of_windows(x, table))
    } else if let Some(kernel) = even_kernel(x, sizes) {
      max_pool(x, kernel, kernel, [0], [1], false)
    } else {
      (max_of_windows(x, table), argmax_of_windows(x, table))
    }

# Averages

- fn: "mean_of_windows(x: Tensor, kernel: [int], stride: [int], pads: [[int]], count_pads: bool) -> Tensor"
  doc: The HTP's average pool over as many axes as `kernel` has.
  local: true
  released: true
  body: |
    let images = as_images(x, len(kernel));
    let pooled = if len(kernel) == 3 {
      qnn.PoolAvg3d(images, kernel, stride, pads, count_pads)
    } else {
      qnn.PoolAvg2d(images, image_steps(kernel), image_steps(stride), image_pads(pads), count_pads)
    };
    from_images(pooled, len(kernel), x)

- fn: "window_divisors(table: [[[int]]], kernel: [int], pads: [[int]], count_pads: bool) -> Tensor"
  doc: What PyTorch divides each window by. What `ceil_mode` adds to the padding never counts.
  local: true
  released: true
  body: |
    enumerate(table).fold(full([], 1, i64), |outer, (at, windows)| {
      let padded = repeat(kernel[at], len(windows)).replace(-1, kernel[at] + pads[at][0] - pads[at][1]);
      let counts = if count_pads { padded } else { windows.map(|window| len(window)) };
      qnn.Reshape(outer, shape(outer) + [1]) * vector(counts)
    })

- fn: "avg_pool(x: Tensor, kernel: [int], stride: [int], padding: [int], ceil_mode: bool, count_include_pad: bool, divisor: int?) -> Tensor"
  doc: PyTorch's average pool over as many axes as `kernel` has.
  body: |
    // With `ceil_mode`, one window may be far longer than the padded axis. The rest of it never counts.
    let lengths = enumerate(for_each_axis(padding, len(kernel))).map(|(at, pad)| size(x, at - len(kernel)) + 2 * pad);
    let stride = enumerate(pool_stride(stride, kernel)).map(|(at, step)| if kernel[at] > lengths[at] { 1 } else { step });
    let kernel = zip(kernel, lengths).map(|(taps, length)| min(taps, length));
    let pads = pool_pads(x, kernel, stride, padding, ceil_mode);
    let table = sliding_windows(x, kernel, stride, pads, repeat(1, len(kernel)));
    let count_pads = count_include_pad && pads.any(|pad| pad[0] > 0);
    let divisors = window_divisors(table, kernel, pads, count_pads);
    if !is_float(dtype(x)) {
      let sums = enumerate(table).fold(x, |x, (at, windows)| {
        let axis = at - len(table);
        mix_along(x, axis, windows.map(|window| window_weights(window, size(x, axis), 1.0)))
      });
      qnn.ElementWiseDivide(sums, divisor.map(|given| number_as(x, given)).unwrap_or(divisors))
    } else if let Some(given) = divisor {
      scaled(mean_of_windows(x, kernel, stride, pads, true), float(product(kernel)) / given)
    } else if count_pads && pads.any(|pad| pad[1] > pad[0]) {
      mean_of_windows(x, kernel, stride, pads, true) * cast(product(kernel) / divisors, dtype(x))
    } else {
      mean_of_windows(x, kernel, stride, pads, count_pads)
    }

- fn: "window_weights(window: [int], length: int, weight: float) -> [float]"
  doc: The weight at the indices of an undilated window, and zero at the others of its axis.
  local: true
  released: true
  body: repeat(0.0, window[0]) + repeat(weight, len(window)) + repeat(0.0, length - 1 - window[-1])

- fn: "adaptive_avg_pool(x: Tensor, sizes: [int]) -> Tensor"
  doc: PyTorch's adaptive average pool over the last axes.
  body: |
    if sizes.contains(0) {
      full(shape(x)[..-len(sizes)] + sizes, 0, dtype(x))
    } else if sizes.all(|length| length == 1) {
      aten.mean.dim(x, (rank(x) - len(sizes))..rank(x), true)
    } else if let Some(kernel) = even_kernel(x, sizes) {
      mean_of_windows(x, kernel, kernel, repeat([0, 0], len(sizes)), false)
    } else {
      // The last axis goes first: as the final step of three, it crashes the library on some shapes.
      enumerate(adaptive_windows(x, sizes)).reversed().fold(x, |x, (at, windows)| {
        let (axis, length) = (at - len(sizes), size(x, at - len(sizes)));
        let rows = windows.map(|window| window_weights(window, length, 1.0 / len(window)));
        if len(windows) == length { x } else { mix_along(x, axis, rows) }
      })
    }
