- op: aten::hypot(Tensor self, Tensor other) -> Tensor
  rules:
    # The squares themselves overflow fp16 from 256 on.
    - decompose: |
        let (a, b) = (aten.abs(self), aten.abs(other));
        let ratio = smaller_over_larger(a, b);
        let length = aten.maximum(a, b) * aten.sqrt(ratio * ratio + 1);
        if quantized { length } else { choose(aten.isinf(a), a, choose(aten.isinf(b), b, length)) }
  cases:
    - randn(2, 3), randn(3)
    - tensor([0.0, 3000.0]), tensor([0.0, -4000.0])
    - tensor([inf, -inf, 3.0]), tensor([inf, 1.0, 4.0])
