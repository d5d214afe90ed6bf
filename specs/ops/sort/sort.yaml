- op: aten::sort.stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
  ignore:
    stable: the order is always stable
  rules:
    - decompose: aten.topk(self, size(self, dim), dim, descending)
  cases:
    - randint(3, [2, 9]) / 2, stable = true
    - randint(3, [9, 2]) / 2, stable = true, dim = 0, descending = true
    - tensor([16777217, -3, 16777216, 65536, -3, -70000, 65535]), stable = true
    - randbool(7), stable = true, descending = true

- op: aten::sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
  rules:
    - decompose: aten.topk(self, size(self, dim), dim, descending)
  cases:
    - randn(3, 5)
    - randn(4, 3), dim = -2, descending = true
