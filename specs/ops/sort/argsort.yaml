- op: aten::argsort(Tensor self, int dim=-1, bool descending=False) -> Tensor
  rules:
    - decompose: aten.sort(self, dim, descending).1
  cases:
    - randn(3, 5), dim = 0

- op: aten::argsort.stable(Tensor self, *, bool stable, int dim=-1, bool descending=False) -> Tensor
  rules:
    - decompose: aten.sort.stable(self, stable = stable, dim = dim, descending = descending).1
  cases:
    - randint(3, [2, 6]), stable = true, descending = true
