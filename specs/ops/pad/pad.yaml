- op: aten::pad(Tensor self, SymInt[] pad, str mode="constant", float? value=None) -> Tensor
  rules:
    - when: mode == "constant"
      decompose: aten.constant_pad_nd(self, pad, value.unwrap_or(0))
    # These two read the whole input, even the part that a negative pad removes.
    - when: mode == "reflect"
      decompose: crop_negative_pads(qnn.MirrorPad(self, growing_pads(self, pad)), pad)
    - when: mode == "replicate"
      decompose: crop_negative_pads(qnn.EdgePad(self, growing_pads(self, pad)), pad)
    - decompose: aten._pad_circular(self, pad)
  cases:
    - randn(2, 3), [1, 0]
    - randint(99, [2, 3]), [0, 1, 1, -1], value = 2.0
    - randn(1, 2, 4), [3, 1], "reflect"
    - randn(1, 2, 3, 3), [1, 1, 0, 2], "replicate"
    - randn(1, 2, 3, 4), [1, 2, 3, 0], "circular"

- op: aten::_pad_circular(Tensor self, SymInt[] pad) -> Tensor
  rules:
    - decompose: |
        enumerate(growing_pads(self, pad)).fold(crop_negative_pads(self, pad), |x, (axis, sides)| {
          let length = size(x, axis);
          join([part(x, axis, length - sides[0], length), x, part(x, axis, 0, sides[1])], axis)
        })
  cases:
    - randn(1, 2, 5), [-1, 2]
    - randint(99, [1, 2, 2, 3, 2]), [1, 1, 2, -1, 0, 2]
