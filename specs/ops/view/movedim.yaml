- op: aten::movedim.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
  facts: [partwise]
  let:
    moved: source.map(|dim| wrap_dim(self, dim))
    places: destination.map(|dim| wrap_dim(self, dim))
    others: (0..rank(self)).filter(|axis| !moved.contains(axis))
    perm: places.sorted().fold(others, |axes, place| axes.insert(place, moved[places.position(place)]))
  rules:
    - decompose: if rank(self) == 0 { self } else { qnn.Transpose(self, perm) }
  write_back: aten.movedim.intlist(updated, destination, source)
  cases:
    - randn(2, 3, 4, 5), [0, -1], [2, 0]
    - randn(), [0], [-1]

- op: aten::movedim.int(Tensor(a) self, int source, int destination) -> Tensor(a)
  facts: [partwise]
  rules:
    - decompose: aten.movedim.intlist(self, [source], [destination])
  write_back: aten.movedim.int(updated, destination, source)
  cases:
    - randn(2, 3, 4), 0, -1

- op: aten::moveaxis.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
  rules:
    - decompose: aten.movedim.intlist(self, source, destination)
  write_back: aten.movedim.intlist(updated, destination, source)
  cases:
    - randn(2, 3, 4), [0, 1], [-1, 0]

- op: aten::moveaxis.int(Tensor(a) self, int source, int destination) -> Tensor(a)
  rules:
    - decompose: aten.movedim.int(self, source, destination)
  write_back: aten.movedim.int(updated, destination, source)
  cases:
    - randn(2, 3, 4), -1, 0
