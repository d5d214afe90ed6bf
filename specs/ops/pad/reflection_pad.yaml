- op: aten::reflection_pad1d(Tensor self, SymInt[2] padding) -> Tensor
  rules:
    - decompose: aten.pad(self, padding, "reflect")
  cases:
    - randn(2, 3, 5), [2, 4]
    - randint(99, [2, 5]), [-2, 4]

- op: aten::reflection_pad2d(Tensor self, SymInt[4] padding) -> Tensor
  rules:
    - decompose: aten.pad(self, padding, "reflect")
  cases:
    - randn(2, 3, 4, 5), [1, 2, 3, 0]
    - randn(2, 4, 5), [-1, 2, 1, -1]

- op: aten::reflection_pad3d(Tensor self, SymInt[6] padding) -> Tensor
  rules:
    - decompose: aten.pad(self, padding, "reflect")
  cases:
    - randn(2, 2, 3, 3, 4), [1, 2, 0, 1, 2, 1]
    - randn(2, 3, 3, 4), [1, 1, 1, 1, 1, 1]
