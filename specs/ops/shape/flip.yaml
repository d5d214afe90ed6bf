- op: aten::flip(Tensor self, int[] dims) -> Tensor
  facts: [partwise]
  let:
    axes: dims.map(|dim| wrap_dim(self, dim)).filter(|axis| size(self, axis) > 1)
  rules:
    - decompose: axes.fold(self, |x, axis| qnn.Gather(x, vector((0..size(x, axis)).reversed()), axis))
  cases:
    - randn(2, 3, 4), [0, -1]
    - randbool(5), [0]
    - randn(), [0]
    - randint(99, [2, 1, 2, 3, 2, 2]), [3]

- op: aten::fliplr(Tensor self) -> Tensor
  rules:
    - decompose: aten.flip(self, [1])
  cases:
    - randn(2, 3, 2)

- op: aten::flipud(Tensor self) -> Tensor
  rules:
    - decompose: aten.flip(self, [0])
  cases:
    - randn(3, 2)
