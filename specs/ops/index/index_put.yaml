- op: aten::index_put(Tensor self, Tensor?[] indices, Tensor values, bool accumulate=False) -> Tensor
  let:
    given: given_indices(indices)
    source: cast(values, dtype(self))
  rules:
    - when: numel(self) == 0 || numel(values) == 0
      decompose: self
    - when: len(given) == 1 && is_index_mask(given[0].0)
      decompose: put_where(self, given[0].0, given[0].1, source, accumulate)
    - when: has_computed_mask(indices)
      reject: a computed mask must be the only index, so combine the indices into one mask
    - decompose: |
        let (merged, axis, perm) = indexed_layout(self, indices);
        let places = indexed_places(self, indices);
        let sizes = shape(merged)[..axis] + shape(places) + shape(merged)[axis + 1..];
        let spread = expand(source, repeat(1, max(rank(source) - len(sizes), 0)) + sizes);
        let written = put_slices(merged, axis, places, spread, int(accumulate));
        untranspose(reshape(written, perm.map(|each| size(self, each))), perm)
  cases:
    - randn(5, 7, 3), [constant(tensor([-1, 0, -3, 1])), constant(tensor([2, -1, -6, -4]))], randn(4, 3)
    - randn(1, 2, 5, 3), [None, None, tensor([3, -1])], randn(1, 2, 2, 3)
    - randn(3, 2, 4), [tensor([0, -3, 1]), None, tensor([1, 1, -1])], randn(2), accumulate = true
    - randint(99, [4]), [tensor([1, 1, -1])], tensor(5), accumulate = true
    - randbool(4, 2), [tensor([1, 1, 2])], randbool(3, 2), accumulate = true
    - randn(2, 3, 4), [randbool(2, 3)], tensor(-1.5)
    - randn(2, 4, 3), [None, tensor([0, 1, 0, 1]).to(bool)], randn(2, 3), accumulate = true
    - randn(3), [randint(3, [0])], randn(0)
    - { args: "randn(2, 3), [randbool(2), tensor([1])], tensor(1.0)", rejects: must be the only index }

- fn: "put_where(x: Tensor, mask: Tensor, axes: [int], values: Tensor, accumulate: bool) -> Tensor"
  doc: An `index_put` by one mask, which covers `axes`.
  released: true
  body: |
    let (axis, kept) = (axes[0], rank(x) - len(axes) + 1);
    let rows = reshape(values, shape(with_rank(values, kept))[-kept..]);
    let spread = if size(rows, axis) == 1 {
      reshape(rows, shape(rows)[..axis] + repeat(1, len(axes)) + shape(rows)[axis + 1..])
    } else {
      deal_slices(rows, axis, cast(mask, bool))
    };
    let written = if !accumulate { spread } else if dtype(x) == bool { x | spread } else { x + spread };
    choose(reshape(cast(mask, bool), shape(mask) + repeat(1, rank(x) - 1 - axes[-1])), written, x)

- fn: "untranspose(x: Tensor, perm: [int]) -> Tensor"
  doc: Undoes a Transpose by `perm`.
  released: true
  body: qnn.Transpose(x, (0..rank(x)).map(|axis| perm.position(axis)))
