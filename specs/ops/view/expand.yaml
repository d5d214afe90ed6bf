- op: aten::expand(Tensor(a) self, SymInt[] size, *, bool implicit=False) -> Tensor(a)
  facts: [partwise]
  ignore:
    implicit: a note for the tracer
  let:
    own: shape(with_rank(self, len(size)))
  rules:
    - decompose: expand(self, zip(size, own).map(|(wanted, kept)| if wanted == -1 { kept } else { wanted }))
  write_back: unexpand(updated, self)
  cases:
    - randn(3, 1), [2, -1, 4]
    - randn(3), [1, -1]
    - randint(99, []), [2, 3]
    - randbool(2, 1, 1, 3), [2, 1, 3, 3]
    - randn(2, 1, 2, 1, 3), [2, 2, 3, 2, 2, 3]
    - randn(2, 1), [2, 0]

- op: aten::expand_as(Tensor(a) self, Tensor other) -> Tensor(a)
  rules:
    - decompose: expand(self, shape(other))
  write_back: unexpand(updated, self)
  cases:
    - randn(3, 1), randn(2, 3, 4)
    - randn(3), randn(1, 3)

- op: aten::broadcast_to(Tensor(a) self, SymInt[] size) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: aten.expand(self, size)
  write_back: unexpand(updated, self)
  cases:
    - randn(1, 3), [2, 2, 3]
    - randn(2), [1, 2]
