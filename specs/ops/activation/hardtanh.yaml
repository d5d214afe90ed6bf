- op: aten::hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1) -> Tensor
  rules:
    - when: is_float(dtype(self))
      decompose: aten.clamp(self, min_val, max_val)
    - decompose: aten.clamp(self, int(min_val), int(max_val))
  cases:
    - randn(2, 6)
    - randn(8) * 5, 0.0, 6.0
    - randint(-9, 9, [8]), -2.5, 3.5
