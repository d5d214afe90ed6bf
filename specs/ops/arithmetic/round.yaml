- op: aten::round(Tensor self) -> Tensor
  rules:
    - decompose: qnn.ElementWiseRound(self)
  imprecise:
    w8a16, w16a16: rounding can carry a tie to either side
  cases:
    - tensor([-2.5, -1.5, -0.25, 0.5, 1.5, 2.75])
    - tensor([1025.0, -1027.0])
    - randint(-9, 9, [3])

- op: aten::round.decimals(Tensor self, *, int decimals) -> Tensor
  let:
    scale: pow(10, decimals)
  rules:
    - when: decimals == 0
      decompose: aten.round(self)
    - when: "!quantized && abs(decimals) > 4 && !is_constant(self)"
      reject: 10 to the power of {decimals} is beyond fp16
    # Only the fraction is scaled up, so that nothing overflows.
    - when: decimals > 0
      decompose: let whole = aten.trunc(self); whole + aten.round((self - whole) * scale) / scale
    - decompose: aten.round(self / (1 / scale)) * (1 / scale)
  cases:
    - randn(6) * 3, decimals = 0
    - tensor([0.126, -3.14, 900.5]), decimals = 2
    - tensor([14.0, -26.0, 349.0]), decimals = -1
    - { args: "randn(3), decimals = 6", rejects: beyond fp16 }
