- op: aten::linalg_cross(Tensor self, Tensor other, *, int dim=-1) -> Tensor
  rules:
    - decompose: |
        let (a, b) = ([-1, -2].map(|by| aten.roll(self, [by], [dim])), [-1, -2].map(|by| aten.roll(other, [by], [dim])));
        a[0] * b[1] - a[1] * b[0]
  cases:
    - randn(4, 3), randn(4, 3)
    - randint(-9, 9, [3, 2]), randint(-9, 9, [3, 1]), dim = 0

- op: aten::cross(Tensor self, Tensor other, int? dim=None) -> Tensor
  rules:
    - decompose: aten.linalg_cross(self, other, dim = if let Some(dim) = dim { dim } else { shape(self).position(3) })
  cases:
    - randn(2, 3, 3), randn(2, 3, 3)
    - randn(3, 3), randn(3, 3), dim = -1
