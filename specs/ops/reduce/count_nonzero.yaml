- op: aten::count_nonzero.dim_IntList(Tensor self, int[] dim) -> Tensor
  rules:
    - decompose: aten.sum.dim_IntList(cast(self, bool), dim)
  cases:
    - randint(-2, 2, [3, 4, 2]) / 4, dim = [0, -1]

- op: aten::count_nonzero(Tensor self, int? dim=None) -> Tensor
  rules:
    - decompose: aten.sum.dim_IntList(cast(self, bool), dim.map(|axis| [axis]))
  cases:
    - randint(-1, 2, [3, 4])
    - randbool(3, 4), dim = -1
