- op: aten::atleast_1d(Tensor self) -> Tensor
  rules:
    - decompose: with_rank(self, 1)
  write_back: reshape(updated, shape(self))
  cases:
    - randn()
    - randn(2, 3)

- op: aten::atleast_2d(Tensor self) -> Tensor
  rules:
    - decompose: with_rank(self, 2)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(3)

- op: aten::atleast_3d(Tensor self) -> Tensor
  rules:
    - decompose: if rank(self) < 3 { aten.unsqueeze(with_rank(self, 2), 2) } else { self }
  write_back: reshape(updated, shape(self))
  cases:
    - randn(3)
    - randn(2, 1, 2, 3)
