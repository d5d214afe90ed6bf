- op: aten::asin(Tensor self) -> Tensor
  rules:
    # By the half angle, whose tangent stays within 1.
    - decompose: let x = as_float(self); aten.atan(x / (aten.sqrt((1 - x) * (1 + x)) + 1)) * 2
  cases:
    - rand(8) * 2 - 1
    - tensor([-1, 0, 1])
