- op: aten::cat(Tensor[] tensors, int dim=0) -> Tensor
  facts: [partwise]
  let:
    common: tensors.fold(dtype(tensors[0]), |so_far, x| promote(so_far, dtype(x)))
    # PyTorch skips empty vectors, whatever the rank of the rest.
    parts: tensors.filter(|x| shape(x) != [0]).map(|x| cast(x, common))
  rules:
    - decompose: if parts.is_empty() { full([0], 0, common) } else { join(parts, wrap_dim(parts[0], dim)) }
  cases:
    - "[randn(2, 3), randn(1, 3)]"
    - "[randint(9, [2, 1]), randn(0), constant(randn(2, 2)), randn(2, 0)], dim = -1"
    - "[randbool(2), randbool(3)]"
    - "[randint(99, [2, 1, 2, 1, 2, 2]), randint(99, [2, 1, 2, 2, 2, 2])], dim = 3"
    - "[randn(0), randn(0)]"

- op: aten::concat(Tensor[] tensors, int dim=0) -> Tensor
  facts: [partwise]
  rules:
    - decompose: aten.cat(tensors, dim)
  cases:
    - "[randn(2, 3), randn(2, 1)], dim = 1"

- op: aten::concatenate(Tensor[] tensors, int dim=0) -> Tensor
  rules:
    - decompose: aten.cat(tensors, dim)
  cases:
    - "[randn(2, 3), randn(1, 3)]"
