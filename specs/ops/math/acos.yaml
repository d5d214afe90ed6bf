- op: aten::acos(Tensor self) -> Tensor
  rules:
    # By the quarter angle, whose tangent stays within 1.
    - decompose: let x = as_float(self); aten.atan(aten.sqrt(1 - x) / (aten.sqrt(1 + x) + sqrt(2))) * 4
  cases:
    - rand(8) * 2 - 1
    - tensor([0.999, 0.99])
    - tensor([-1, 0, 1])
