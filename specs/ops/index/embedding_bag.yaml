# The last three results serve the backward pass. Their shapes are those of PyTorch's CPU kernel.
- op: aten::_embedding_bag(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False, int padding_idx=-1) -> (Tensor, Tensor, Tensor, Tensor)
  ignore:
    scale_grad_by_freq, sparse: affect only gradients
  let:
    spans: bag_spans(offsets, numel(indices), include_last_offset)
    members: if padding_idx < 0 { spans } else { spans & (reshape(indices, [-1]) != padding_idx) }
    counts: reshape(qnn.ReduceSum(cast(members, dtype(indices)), [1]), [size(spans, 0)])
    bags: reshape(qnn.ReduceSum(cast(spans, i64) * reshape(vector(0..size(spans, 0)), [size(spans, 0), 1]), [0]), [-1])
    rows: pick_slices(weight, 0, reshape(indices, [-1]))
  rules:
    - when: mode == 0
      decompose: |
        let shares = per_sample_weights.map(|each| choose(members, reshape(each, [-1]), 0.0)).unwrap_or(members);
        let zeros = full(shape(counts), 0, dtype(indices));
        let owners = if padding_idx < 0 && dtype(weight) != f64 { part(bags, 0, 0, 0) } else { bags };
        (qnn.MatMul(cast(shares, dtype(weight)), rows), cast(owners, dtype(indices)), zeros, zeros)
    - when: mode == 1
      decompose: |
        let divisors = aten.unsqueeze(qnn.ElementWiseMaximum(counts, number_as(counts, 1)), 1);
        let shares = cast(members, dtype(weight)) / cast(divisors, dtype(weight));
        (qnn.MatMul(shares, rows), cast(bags, dtype(indices)), counts, counts)
    - decompose: |
        let (best, winners) = bag_maxima(rows, reshape(indices, [-1]), members);
        (best, cast(bags, dtype(indices)), counts, winners)
  cases:
    - constant(randn(9, 3)), randint(9, [6]), tensor([0, 2, 2, 5]), per_sample_weights = randn(6)
    - randn(4, 3), tensor([1, 2, 0, 2, 3]), constant(tensor([0, 3])), padding_idx = 2
    - constant(randn(4, 3)), tensor([1, 2, 0, 2, 3]), tensor([0, 1, 2, 5]), mode = 1, include_last_offset = true, padding_idx = 2
    - constant(randn(9, 3)), randint(9, [6]), tensor([0, 2, 2]), mode = 2

- op: aten::_embedding_bag_forward_only(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False, int padding_idx=-1) -> (Tensor, Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        let (pooled, bags, counts, winners) = aten._embedding_bag(
          weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset, padding_idx,
        );
        let zeros = full(shape(offsets), 0, dtype(counts));
        if mode == 0 { (pooled, bags, zeros, zeros) } else { (pooled, bags, counts, winners) }
  cases:
    - constant(randn(9, 3)), randint(9, [6]), tensor([0, 2, 6]), include_last_offset = true

- op: aten::embedding_bag.padding_idx(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq, int mode, bool sparse, Tensor? per_sample_weights, bool include_last_offset, int? padding_idx) -> (Tensor, Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        let skipped = padding_idx.map(|row| wrap(row, size(weight, 0))).unwrap_or(-1);
        aten._embedding_bag_forward_only(
          weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset, skipped,
        )
  cases:
    - constant(randn(3, 2)), tensor([2, 1, 0, 2]), tensor([0, 1]), false, 2, false, None, false, -1

- op: aten::embedding_bag(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False) -> (Tensor, Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        aten._embedding_bag_forward_only(
          weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset,
        )
  cases:
    - constant(randn(9, 3)), randint(9, [5]).to(i32), tensor([0, 2]).to(i32), mode = 1
    - constant(randn(9, 3)), randint(9, [5]), constant(tensor([0, 2]))

- fn: "bag_spans(offsets: Tensor, total: int, include_last_offset: bool) -> Tensor"
  doc: Whether each of `total` indices lies in each bag, as [bags, total].
  released: true
  body: |
    let bounds = if include_last_offset { offsets } else { join([offsets, full([1], total, dtype(offsets))], 0) };
    let (column, places) = (aten.unsqueeze(bounds, 1), cast(vector(0..total), dtype(offsets)));
    (aten.slice.Tensor(column, 0, 0, -1) <= places) & (places < aten.slice.Tensor(column, 0, 1))

- fn: "bag_maxima(rows: Tensor, indices: Tensor, members: Tensor) -> (Tensor, Tensor)"
  doc: The largest of each column among the rows of each bag, and its index. An empty bag gives zeros.
  released: true
  body: |
    let (total, sizes) = (size(rows, 0), [size(members, 0), size(rows, 1)]);
    if total == 0 {
      (full(sizes, 0, dtype(rows)), full(sizes, 0, dtype(indices)))
    } else {
      let is_member = aten.unsqueeze(members, 2);
      let best = qnn.ReduceMax(choose(is_member, rows, qnn.ReduceMin(rows, [0])), [1]);
      let places = choose(is_member & (rows == best), reshape(vector(0..total), [total, 1]), total);
      let first = reshape(qnn.ReduceMin(places, [1]), sizes);
      (choose(first < total, reshape(best, sizes), 0.0), pick_slices(qnn.Pad(indices, [[0, 1]]), 0, first))
    }
