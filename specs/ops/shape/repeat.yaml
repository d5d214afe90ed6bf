- op: aten::repeat(Tensor self, SymInt[] repeats) -> Tensor
  facts: [partwise]
  rules:
    - decompose: qnn.Tile(with_rank(self, len(repeats)), repeats)
  cases:
    - randn(2, 3), [2, 1, 2]
    - randint(99, []), [3]
    - randbool(2, 1, 2), [1, 2, 1, 3, 2]
    - randn(2), [0]
