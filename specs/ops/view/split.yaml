- op: aten::split_with_sizes(Tensor(a -> *) self, SymInt[] split_sizes, int dim=0) -> Tensor(a)[]
  facts: [partwise]
  rules:
    - decompose: enumerate(split_sizes).map(|(nth, length)| aten.narrow(self, dim, sum(split_sizes[..nth]), length))
  write_back: replace_piece(self, dim, split_sizes, position, updated)
  cases:
    - randn(8, 8), [2, 5, 1]
    - randbool(2, 5), [3, 0, 2], dim = -1

- op: aten::split.sizes(Tensor(a -> *) self, SymInt[] split_size, int dim=0) -> Tensor(a)[]
  rules:
    - decompose: aten.split_with_sizes(self, split_size, dim)
  write_back: replace_piece(self, dim, split_size, position, updated)
  cases:
    - randn(3, 2), [1, 2]

- op: aten::split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]
  facts: [partwise]
  rules:
    - decompose: aten.split_with_sizes(self, piece_sizes(size(self, dim), split_size), dim)
  write_back: aten.slice_scatter(self, updated, dim, position * split_size)
  cases:
    - randn(5, 2), 2
    - randint(99, [2, 3]), 7, dim = -1
    - randn(0, 2), 0

- op: aten::unsafe_split.Tensor(Tensor self, SymInt split_size, int dim=0) -> Tensor[]
  rules:
    - decompose: aten.split.Tensor(self, split_size, dim)
  write_back: aten.slice_scatter(self, updated, dim, position * split_size)
  cases:
    - randn(2, 5), 3, dim = 1

- fn: "piece_sizes(length: int, each: int) -> [int]"
  doc: The sizes of the pieces of a `split`. The last may be short, and there is always one.
  released: true
  body: if length == 0 { [0] } else { (0..(length + each - 1) / each).map(|nth| min(each, length - nth * each)) }
