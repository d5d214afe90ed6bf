- op: aten::stack(Tensor[] tensors, int dim=0) -> Tensor
  facts: [partwise]
  rules:
    - decompose: aten.cat(tensors.map(|x| aten.unsqueeze(x, dim)), dim)
  cases:
    - "[randn(2, 3), randn(2, 3)], dim = -1"
    - "[randint(99, []), randint(99, [])]"
    - "[randn(2, 1, 2, 3, 2), randn(2, 1, 2, 3, 2)], dim = 1"

- op: aten::hstack(Tensor[] tensors) -> Tensor
  rules:
    - decompose: aten.cat(tensors.map(|x| with_rank(x, 1)), int(rank(tensors[0]) > 1))
  cases:
    - "[randn(2, 3), randn(2, 1)]"
    - "[randn(), randn(3)]"

- op: aten::vstack(Tensor[] tensors) -> Tensor
  rules:
    - decompose: aten.cat(tensors.map(|x| with_rank(x, 2)))
  cases:
    - "[randn(3), randn(2, 3)]"

- op: aten::dstack(Tensor[] tensors) -> Tensor
  rules:
    - decompose: aten.cat(tensors.map(|x| aten.atleast_3d(x)), 2)
  cases:
    - "[randn(3), randn(1, 3), randn(1, 3, 2)]"
