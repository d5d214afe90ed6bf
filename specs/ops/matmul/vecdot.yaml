- op: aten::linalg_vecdot(Tensor x, Tensor y, *, int dim=-1) -> Tensor
  rules:
    - decompose: aten.sum.dim_IntList(x * y, [dim])
  cases:
    - randn(3, 4), randn(4)
