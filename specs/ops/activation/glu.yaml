- op: aten::glu(Tensor self, int dim=-1) -> Tensor
  let:
    axis: wrap_dim(self, dim)
    half: size(self, dim) / 2
  rules:
    - decompose: part(self, axis, 0, half) * aten.sigmoid(part(self, axis, half, 2 * half))
  cases:
    - randn(3, 4)
    - randn(2, 6, 3), dim = 1
