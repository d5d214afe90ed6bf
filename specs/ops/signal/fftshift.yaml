- op: aten::fft_fftshift(Tensor self, int[1]? dim=None) -> Tensor
  facts: [partwise]
  let:
    axes: dim.unwrap_or(0..rank(self))
  rules:
    - decompose: aten.roll(self, axes.map(|axis| size(self, axis) / 2), axes)
  cases:
    - randn(4, 5)
    - randn(3, 5), dim = [-1]

- op: aten::fft_ifftshift(Tensor self, int[1]? dim=None) -> Tensor
  facts: [partwise]
  let:
    axes: dim.unwrap_or(0..rank(self))
  rules:
    - decompose: aten.roll(self, axes.map(|axis| (size(self, axis) + 1) / 2), axes)
  cases:
    - randn(4, 5)
    - randn(3, 5), dim = [-1]
