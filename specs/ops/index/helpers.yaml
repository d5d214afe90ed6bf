- fn: "wrap_indices(index: Tensor, length: int) -> Tensor"
  doc: Indices counted from the front.
  body: |
    if is_constant(index) && ints(index).any(|at| at < -length || at >= length) {
      unavailable(shape(index), i64, "an index is out of range")
    } else {
      qnn.ElementWiseMod(cast(index, i64), full([], length, i64))
    }

- fn: "pick_slices(x: Tensor, axis: int, places: Tensor) -> Tensor"
  doc: The slices at `places`, whose axes take the place of `axis`. None may be negative.
  body: |
    let picked = qnn.Gather(x, reshape(places, [-1]), axis);
    qnn.Reshape(picked, shape(x)[..axis] + shape(places) + shape(x)[axis + 1..])

- fn: "put_slices(x: Tensor, axis: int, places: Tensor, values: Tensor, reduction: int) -> Tensor"
  doc: Writes where `pick_slices` reads. A `reduction` of 0 replaces, and 1 adds.
  body: |
    let around = shape_around(with_rank(x, 1), axis);
    let starts = reshape(vector(0..around[0]) * around[1], [around[0], 1]);
    let rows = if around[0] == 1 { places } else { starts + reshape(places, [-1]) };
    let counted = if dtype(x) == bool { i32 } else { dtype(x) };
    let written = qnn.ScatterNd(
      reshape(cast(x, counted), [around[0] * around[1], around[2]]),
      reshape(rows, [numel(rows), 1]),
      reshape(cast(values, counted), [numel(rows), around[2]]),
      reduction,
    );
    cast(reshape(written, shape(x)), dtype(x))

- fn: "put_elements(x: Tensor, dim: int, index: Tensor, values: Tensor, reduction: int) -> Tensor"
  doc: PyTorch's `scatter`. A `reduction` of 0 replaces, 1 adds and 2 multiplies.
  body: |
    if numel(index) == 0 {
      x
    } else {
      let places = with_rank(index, 1);
      let used = if rank(values) == 0 { expand(values, shape(places)) } else { corner(values, shape(places)) };
      let counted = if dtype(x) == bool { i32 } else { dtype(x) };
      let (data, updates) = (cast(with_rank(x, 1), counted), cast(used, counted));
      cast(reshape(qnn.ScatterElements(data, places, updates, wrap_dim(x, dim), reduction), shape(x)), dtype(x))
    }

- fn: "deal_slices(values: Tensor, axis: int, mask: Tensor) -> Tensor"
  doc: The slices of `values` in turn where the mask is true, and any of them elsewhere.
  body: |
    let seen = qnn.CumulativeSum(cast(reshape(mask, [-1]), i32), 0);
    pick_slices(values, axis, reshape(qnn.ElementWiseMaximum(seen - 1, number_as(seen, 0)), shape(mask)))

# The lists of `index` and `index_put`, in which `None` skips an axis and a mask covers several.
- fn: "is_index_mask(index: Tensor?) -> bool"
  doc: Whether an index selects by truth, and not by position.
  body: index.map(|given| [bool, u8].contains(dtype(given))).unwrap_or(false)

- fn: "given_indices(indices: [Tensor?]) -> [(Tensor, [int])]"
  doc: Each index that is there, with the axes that it covers.
  body: |
    let spans = indices.map(|index| if is_index_mask(index) { rank(index.unwrap()) } else { 1 });
    let given = (0..len(indices)).filter(|nth| indices[nth].is_some());
    given.map(|nth| (indices[nth].unwrap(), sum(spans[..nth])..sum(spans[..nth + 1])))

- fn: "has_computed_mask(indices: [Tensor?]) -> bool"
  doc: Whether the number of selected elements depends on the model's inputs.
  body: indices.any(|index| is_index_mask(index) && !is_constant(index.unwrap()))

- fn: "indexed_layout(x: Tensor, indices: [Tensor?]) -> (Tensor, int, [int])"
  doc: It with the indexed axes merged where PyTorch puts their result; that axis; and the Transpose that this took.
  body: |
    let axes = given_indices(indices).map(|(_, covered)| covered).flatten();
    let others = (0..rank(x)).filter(|axis| !axes.contains(axis));
    let place = if axes == (axes[0]..axes[-1] + 1) { axes[0] } else { 0 };
    let perm = others[..place] + axes + others[place..];
    let sizes = others.map(|axis| size(x, axis)).insert(place, count(x, axes));
    (qnn.Reshape(qnn.Transpose(x, perm), sizes), place, perm)

- fn: "indexed_places(x: Tensor, indices: [Tensor?]) -> Tensor"
  doc: The indices broadcast together, as places on the merged axis of `indexed_layout`.
  body: |
    let given = given_indices(indices);
    let lengths = given.map(|(_, covered)| count(x, covered));
    let terms = enumerate(given.map(|(index, _)| index)).map(|(nth, index)| {
      let places = if is_index_mask(index) {
        vector(enumerate(ints(index)).filter(|(_, flag)| flag != 0).map(|(at, _)| at))
      } else {
        wrap_indices(index, lengths[nth])
      };
      scaled(places, product(lengths[nth + 1..]))
    });
    terms[1..].fold(terms[0], |total, term| total + term)
