- op: aten::tanh(Tensor self) -> Tensor
  rules:
    # Wider integers would get an encoding too coarse for those near zero.
    - when: quantized && [i32, i64].contains(dtype(self))
      decompose: qnn.Tanh(as_float(aten.clamp(self, -6, 6)))
    - decompose: qnn.Tanh(as_float(self))
  cases:
    - randn(4, 4) * 2
    - tensor([-300, 0, 1, 300])
