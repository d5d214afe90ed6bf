- op: aten::view(Tensor(a) self, SymInt[] size) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: reshape(self, size)
  write_back: reshape(updated, shape(self))
  quant:
    output: same_as(self)
  cases:
    - randn(2, 6), [3, -1, 2]
    - randn(1), []
    - randn(0, 3), [-1, 3, 2]

- op: aten::_unsafe_view(Tensor self, SymInt[] size) -> Tensor
  facts: [partwise]
  rules:
    - decompose: reshape(self, size)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 6), [-1, 4]

- op: aten::view_as(Tensor(a) self, Tensor other) -> Tensor(a)
  rules:
    - decompose: reshape(self, shape(other))
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 6), constant(randbool(3, 4))
