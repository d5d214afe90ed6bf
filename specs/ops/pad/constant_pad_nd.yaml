- op: aten::constant_pad_nd(Tensor self, SymInt[] pad, Scalar value=0) -> Tensor
  rules:
    - decompose: crop_negative_pads(qnn.Pad(self, growing_pads(self, pad), value), pad)
  imprecise:
    w8a8: padding with an infinity widens the range of the other values
  cases:
    - randn(2, 3, 4), [1, 2, 0, 1]
    - randn(4, 5), [-1, 2, 1, -2], -1.5
    - randint(99, [2, 3]), [2, 0], -7
    - randbool(3), [1, 1], 1
    - randn(2, 1, 2, 2, 1, 3), [1, 0, 0, 1, 1, 1], 2
    - randn(2, 3), [0, 1], -inf
    - randn(2, 3), [0, 2, 0, 1], 2
    - randint(99, [3, 3, 5, 5]), [0, 2, 0, 1], 2
    - randn(0, 2), [0, 0, 1, 1], 3
