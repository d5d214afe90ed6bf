- op: aten::log_softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  rules:
    - decompose: move_axis(qnn.LogSoftmax(move_axis(cast_or_keep(self, dtype), dim, -1)), -1, dim)
  cases:
    - randn(2, 5), -1
    - randn(2, 4, 3, 5), -2
    - tensor([0.0, -1.0, -1000.0]), 0
    - randint(5, [3, 2]), 0, dtype = f32
    - randn(), 0

- op: aten::_log_softmax(Tensor self, int dim, bool half_to_float) -> Tensor
  rules:
    - decompose: aten.log_softmax.int(self, dim, if half_to_float { f32 } else { dtype(self) })
  cases:
    - randn(2, 3, 4), 1, false
