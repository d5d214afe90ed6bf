- op: aten::flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a)
  facts: [partwise]
  let:
    sizes: shape(self)
    first: wrap_dim(self, start_dim)
    end: wrap_dim(self, end_dim) + 1
  rules:
    - decompose: qnn.Reshape(self, sizes[..first] + [sizes[first..end].product()] + sizes[end..])
  write_back: reshape(updated, shape(self))
  quant:
    output: same_as(self)
  cases:
    - randn(2, 3, 4), start_dim = 1
    - randn(2, 3, 4), end_dim = -2
    - randn()
