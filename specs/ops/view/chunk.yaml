- op: aten::chunk(Tensor(a -> *) self, int chunks, int dim=0) -> Tensor(a)[]
  facts: [partwise]
  let:
    each: (size(self, dim) + chunks - 1) / chunks
  rules:
    - decompose: if each == 0 { repeat(self, chunks) } else { aten.split.Tensor(self, each, dim) }
  write_back: aten.slice_scatter(self, updated, dim, position * each)
  cases:
    - randn(2, 7), 3, dim = -1
    - randn(4, 2), 3
    - randn(0, 2), 2

- op: aten::unsafe_chunk(Tensor self, int chunks, int dim=0) -> Tensor[]
  let:
    pieces: aten.chunk(self, chunks, dim)
  rules:
    - decompose: pieces
  write_back: aten.slice_scatter(self, updated, dim, position * size(pieces[0], dim))
  cases:
    - randn(2, 5), 2, dim = 1
