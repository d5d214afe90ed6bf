- op: aten::fmod.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: |
        let (lhs, rhs) = promoted(self, other);
        aten.remainder.Tensor(aten.abs(lhs), aten.abs(rhs)) * aten.sign(lhs)
  cases:
    - randint(-20, 20, [8]), tensor([[3], [-4]])
    - randn(8) * 9, tensor([[3.0], [-0.75]])

- op: aten::fmod.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: aten.fmod.Tensor(self, other)
  cases:
    - randint(-20, 20, [8]), -3
    - randn(8) * 9, 1.5
