- op: aten::asinh(Tensor self) -> Tensor
  rules:
    # Beyond 128 the square would overflow, and the function grows as the logarithm does.
    - decompose: |
        let x = as_float(self);
        let near = aten.clamp_max(aten.abs(x), 128);
        let excess = near * near / (aten.sqrt(near * near + 1) + 1);
        aten.sign(x) * (aten.log1p(near + excess) + aten.log(aten.clamp_min(aten.abs(x) / 128, 1)))
  cases:
    - randn(8) * 3
    - randn(8) / 64
    - tensor([-60000, -300, 0, 1000])
