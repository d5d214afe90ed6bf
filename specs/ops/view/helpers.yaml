- fn: "swap_axes(x: Tensor, first: int, second: int) -> Tensor"
  doc: Exchanges two axes.
  body: |
    let axes = 0..rank(x);
    if rank(x) < 2 { x } else { qnn.Transpose(x, axes.replace(first, axes[second]).replace(second, axes[first])) }

- fn: "with_rank(x: Tensor, axes: int) -> Tensor"
  doc: It with leading axes of size 1, until it has at least so many.
  body: qnn.Reshape(x, repeat(1, max(axes - rank(x), 0)) + shape(x))

- fn: "unexpand(updated: Tensor, source: Tensor) -> Tensor"
  doc: What `source` holds once a broadcast view of it holds `updated`.
  body: |
    if numel(updated) == numel(source) {
      reshape(updated, shape(source))
    } else if numel(updated) == 0 {
      source
    } else {
      unavailable(shape(source), dtype(source), "it writes to a broadcast view, whose elements share memory")
    }

- fn: "replace_piece(x: Tensor, dim: int, sizes: [int], nth: int, piece: Tensor) -> Tensor"
  doc: Replaces one of the pieces that an axis is split into.
  body: aten.slice_scatter(x, piece, dim, sum(sizes[..nth]))

- fn: "strided_places(sizes: [int], steps: [int], start: int) -> [int]"
  doc: Where each element of a strided tensor lies, in row-major order.
  body: |
    zip(sizes, steps).fold([start], |places, (length, step)| {
      places.map(|place| (0..length).map(|at| place + at * step)).flatten()
    })

- fn: "row_major_strides(sizes: [int]) -> [int]"
  doc: The strides of a contiguous tensor.
  body: (0..len(sizes)).map(|axis| product(sizes[axis + 1..]))

- fn: "stored_elements(x: Tensor, sizes: [int], steps: [int], start: int?) -> [int]"
  doc: The element of the flattened `x` at each place of a strided view of its memory, or -1 if it has none there.
  body: |
    let axes = (0..rank(x)).filter(|axis| size(x, axis) > 1 && strides(x)[axis] > 0);
    let own = axes.map(|axis| strides(x)[axis]);
    let widest_first = own.unique().sorted().reversed().map(|step| {
      let axis = axes[own.position(step)];
      (step, size(x, axis), row_major_strides(shape(x))[axis])
    });
    let first = start.map(|place| place - storage_offset(x)).unwrap_or(0);
    strided_places(sizes, steps, first).map(|place| {
      let (rest, element) = widest_first.fold((place, 0), |(rest, element), (step, length, worth)| {
        let at = clamp(rest / step, 0, length - 1);
        (rest - at * step, element + at * worth)
      });
      if rest == 0 && numel(x) > 0 { element } else { -1 }
    })
