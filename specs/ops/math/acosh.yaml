- op: aten::acosh(Tensor self) -> Tensor
  rules:
    # Beyond 128 the function grows as the logarithm does, and that cannot overflow.
    - decompose: |
        let x = as_float(self);
        let near = aten.clamp_max(x, 128);
        aten.log(near + aten.sqrt(near - 1) * aten.sqrt(near + 1)) + aten.log(aten.clamp_min(x / 128, 1))
  cases:
    - rand(8) * 5 + 1
    - tensor([1, 300, 60000])
