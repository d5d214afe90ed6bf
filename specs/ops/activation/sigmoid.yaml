- op: aten::sigmoid(Tensor self) -> Tensor
  rules:
    # Wider integers would get an encoding too coarse for those near zero.
    - when: quantized && [i32, i64].contains(dtype(self))
      decompose: qnn.Sigmoid(as_float(aten.clamp(self, -12, 12)))
    - decompose: qnn.Sigmoid(as_float(self))
  cases:
    - randn(4, 4) * 3
    - tensor([-300, 0, 1, 300])
    - randn()
