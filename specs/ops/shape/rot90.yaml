- op: aten::rot90(Tensor self, int k=1, int[] dims=[0, 1]) -> Tensor
  let:
    flipped: aten.flip(self, [dims[..0], dims[1..], dims, dims[..1]][k % 4])
  rules:
    - decompose: if k % 2 == 0 { flipped } else { swap_axes(flipped, dims[0], dims[1]) }
  cases:
    - randn(2, 3)
    - randn(2, 3), k = 2
    - randn(2, 3, 4), k = -1, dims = [-1, 1]
    - randn(2, 3), k = 4
