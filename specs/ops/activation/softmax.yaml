- op: aten::softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  rules:
    - decompose: move_axis(qnn.Softmax(move_axis(cast_or_keep(self, dtype), dim, -1)), -1, dim)
  imprecise:
    w8a8, w8a16, w16a16: a mask that is finite and above -65504 counts as data, and widens the range of the other scores
  cases:
    - randn(2, 5), -1
    - randn(2, 4, 3, 5), 1
    - tensor([[0.5, -inf, 2.0], [3.0, 2.0, -60000.0]]), 1
    - randint(5, [3, 2]), 0, dtype = f32
    - randn(), 0
    - randn(2, 1, 3, 2, 2, 2), -4

- op: aten::_softmax(Tensor self, int dim, bool half_to_float) -> Tensor
  rules:
    - decompose: aten.softmax.int(self, dim, if half_to_float { f32 } else { dtype(self) })
  cases:
    - randn(2, 3, 4), -2, false
