- fn: "times(x: Tensor, factor: Scalar) -> Tensor"
  doc: The product in the dtype of `x`, with no node for a factor of 1.
  body: if factor == 1 { x } else { x * number_as(x, factor) }

- fn: "plus_multiple(x: Tensor, addend: Tensor, beta: Scalar) -> Tensor"
  doc: "`x + beta * addend`. If `beta` is 0 then `addend` is not read, and its NaNs do not spread."
  body: if beta == 0 { x } else { x + times(addend, beta) }

# Contractions. Each axis of an operand has a label, and axes with the same label run together.

- fn: "label_sizes(x: Tensor, labels: [int], wanted: [int]) -> [int]"
  doc: The sizes of the axes with the wanted labels.
  local: true
  released: true
  body: wanted.map(|label| size(x, labels.position(label)))

- fn: "distinctly_labelled(x: Tensor, labels: [int]) -> (Tensor, [int])"
  doc: Takes the diagonal of axes that share a label, and drops those of size 1, which broadcast.
  local: true
  released: true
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
  local: true
  released: true
  body: |
    let axes = (0..rank(x)).filter(|axis| !needed.contains(labels[axis]));
    let total = if axes.is_empty() { x } else { aten.sum.dim_IntList(x, axes, dtype = dtype(x)) };
    (total, labels.filter(|label| needed.contains(label)))

- fn: "grouped_by_labels(x: Tensor, labels: [int], groups: [[int]]) -> Tensor"
  doc: It with one axis for each group of labels.
  local: true
  released: true
  body: |
    let ordered = qnn.Transpose(x, groups.flatten().map(|label| labels.position(label)));
    qnn.Reshape(ordered, groups.map(|group| label_sizes(x, labels, group).product()))

- fn: "contract_pair(lhs: (Tensor, [int]), rhs: (Tensor, [int]), needed: [int]) -> (Tensor, [int])"
  doc: One matrix product that sums over all labels but the needed ones.
  local: true
  released: true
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
