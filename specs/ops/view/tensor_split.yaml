- op: aten::tensor_split.indices(Tensor(a -> *) self, SymInt[] indices, int dim=0) -> Tensor(a)[]
  let:
    starts: "[0] + indices"
  rules:
    - decompose: zip(starts, indices + [size(self, dim)]).map(|(start, end)| aten.slice.Tensor(self, dim, start, end))
  write_back: aten.slice_scatter(self, updated, dim, starts[position])
  cases:
    - randn(2, 7), [2, -2], dim = -1
    - randn(5), [3, 1, 9]

- op: aten::tensor_split.sections(Tensor(a -> *) self, SymInt sections, int dim=0) -> Tensor(a)[]
  let:
    length: size(self, dim)
    sizes: (0..sections).map(|nth| length / sections + int(nth < length % sections))
  rules:
    - decompose: aten.split_with_sizes(self, sizes, dim)
  write_back: replace_piece(self, dim, sizes, position, updated)
  cases:
    - randn(7, 2), 3
    - randint(99, [2, 2]), 3, dim = -1
