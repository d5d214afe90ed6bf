- fn: "times(x: Tensor, factor: Scalar) -> Tensor"
  doc: The product in the dtype of `x`, with no node for a factor of 1.
  body: if factor == 1 { x } else { x * number_as(x, factor) }

- fn: "plus_multiple(x: Tensor, addend: Tensor, beta: Scalar) -> Tensor"
  doc: "`x + beta * addend`. If `beta` is 0 then `addend` is not read, and its NaNs do not spread."
  body: if beta == 0 { x } else { x + times(addend, beta) }

# Contractions. Each axis of an operand has a label, and axes with the same label run together.

- fn: "einsum_labels(term: str, axes: int) -> [int]"
  doc: The labels of one term of an equation. Those of an ellipsis count up to -1, so that they broadcast from the right.
  body: |
    let runs = term.split("...").map(|run| code_points(run).filter(|code| code != code_points(" ")[0]));
    if len(runs) == 1 { runs[0] } else { runs[0] + (len(runs.flatten()) - axes..0) + runs[1] }

- fn: "label_sizes(x: Tensor, labels: [int], wanted: [int]) -> [int]"
  doc: The sizes of the axes with the wanted labels.
  body: wanted.map(|label| size(x, labels.position(label)))

- fn: "distinctly_labelled(x: Tensor, labels: [int]) -> (Tensor, [int])"
  doc: Takes the diagonal of axes that share a label, and drops those of size 1, which broadcast.
  body: |
    let long = (0..rank(x)).filter(|axis| size(x, axis) != 1).map(|axis| labels[axis]);
    let distinct = long.unique();
    let sizes = label_sizes(x, labels, distinct);
    if distinct == long {
      (qnn.Reshape(x, sizes), distinct)
    } else {
      let places = zip(distinct, sizes).fold([0], |starts, (label, length)| {
        let axes = (0..rank(x)).filter(|axis| labels[axis] == label);
        let stride = axes.map(|axis| product(shape(x)[axis + 1..])).sum();
        starts.map(|start| (0..length).map(|at| start + at * stride)).flatten()
      });
      (qnn.Reshape(qnn.Gather(reshape(x, [-1]), vector(places), 0), sizes), distinct)
    }

- fn: "summed_to_labels(x: Tensor, labels: [int], needed: [int]) -> (Tensor, [int])"
  doc: Sums over the axes whose labels are not needed.
  body: |
    let axes = (0..rank(x)).filter(|axis| !needed.contains(labels[axis]));
    let total = if axes.is_empty() { x } else { aten.sum.dim_IntList(x, axes, dtype = dtype(x)) };
    (total, labels.filter(|label| needed.contains(label)))

- fn: "grouped_by_labels(x: Tensor, labels: [int], groups: [[int]]) -> Tensor"
  doc: It with one axis for each group of labels.
  body: |
    let ordered = qnn.Transpose(x, groups.flatten().map(|label| labels.position(label)));
    qnn.Reshape(ordered, groups.map(|group| label_sizes(x, labels, group).product()))

- fn: "contract_pair(lhs: (Tensor, [int]), rhs: (Tensor, [int]), needed: [int]) -> (Tensor, [int])"
  doc: One matrix product that sums over all labels but the needed ones.
  body: |
    let (left, ours) = summed_to_labels(lhs.0, lhs.1, needed + rhs.1);
    let (right, theirs) = summed_to_labels(rhs.0, rhs.1, needed + lhs.1);
    let batch = ours.filter(|label| theirs.contains(label) && needed.contains(label));
    let inner = ours.filter(|label| !needed.contains(label));
    let rows = ours.filter(|label| !theirs.contains(label));
    let columns = theirs.filter(|label| !ours.contains(label));
    let tall = grouped_by_labels(left, ours, batch.map(|label| [label]) + [rows, inner]);
    let wide = grouped_by_labels(right, theirs, batch.map(|label| [label]) + [inner, columns]);
    let result = if inner.is_empty() { aten.mul.Tensor(tall, wide) } else { aten.matmul(tall, wide) };
    let sizes = label_sizes(left, ours, batch + rows) + label_sizes(right, theirs, columns);
    (qnn.Reshape(result, sizes), batch + rows + columns)

- fn: "contract(tensors: [Tensor], labels: [[int]], output: [int]) -> Tensor"
  doc: Multiplies labelled tensors from left to right, and sums over the labels that `output` lacks.
  body: |
    let operands = zip(tensors, labels).map(|(x, own)| distinctly_labelled(x, own));
    let (whole, remaining) = (1..len(operands)).fold(operands[0], |so_far, at| {
      contract_pair(so_far, operands[at], output + operands[at + 1..].map(|later| later.1).flatten())
    });
    let (total, kept) = summed_to_labels(whole, remaining, output);
    grouped_by_labels(total, kept, output.map(|label| kept.filter(|own| own == label)))

# Attention

- fn: "shared_heads(x: Tensor, heads: int) -> Tensor"
  doc: Keys or values, with each head repeated for its group of query heads.
  body: |
    let group = heads / size(x, -3);
    if group == 1 { x } else { qnn.Gather(x, vector((0..heads).map(|head| head / group)), rank(x) - 3) }

- fn: "masked_scores(scores: Tensor, mask: Tensor) -> Tensor"
  doc: Attention scores under a bool or an additive mask. When quantized, hidden scores stay near the others, whose range they share.
  body: |
    if dtype(mask) == bool && precision == fp16 {
      // The HTP adds faster than it selects. This fill leaves room for a negative score.
      scores + choose(mask, number_as(scores, 0), number_as(scores, -60000))
    } else if dtype(mask) == bool {
      choose(mask, scores, number_as(scores, -65504))
    } else if precision == fp16 {
      scores + cast(mask, dtype(scores))
    } else {
      let finite = qnn.ReluMinMax(cast(mask, dtype(scores)), -65504, inf);
      scores + qnn.ReluMinMax(finite - aten.amax(finite, [-1], true), -100, 0)
    }

- fn: "zero_where_all_masked(attended: Tensor, mask: Tensor) -> Tensor"
  doc: Zeroes the result of each query that may see no key, as PyTorch does.
  body: |
    let sees_any = aten.amax(if dtype(mask) == bool { mask } else { mask > -inf }, [-1], true);
    let is_needless = is_constant(mask) && !ints(cast(sees_any, i64)).contains(0);
    if is_needless {
      attended
    } else if dtype(mask) == bool {
      // Under a bool mask's finite fill there is no NaN to hide, and a product is quicker.
      attended * choose(sees_any, number_as(attended, 1), number_as(attended, 0))
    } else {
      choose(sees_any, attended, 0)
    }
