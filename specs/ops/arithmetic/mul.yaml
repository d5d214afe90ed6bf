- op: aten::mul.Tensor(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: self * other
  cases:
    - randn(3, 2), randn(3, 2)
    - randn(2, 1, 4), randn(3, 1)
    - randn(2, 3), 2.5
    - randn(), randn()
    - randint(-9, 9, [2, 3]), randn(3)
    - randint(-999, 999, [4]), randint(-999, 999, [4]).to(i32)
    - randbool(6), randbool(6)
    - randn(2, 1, 2, 3, 1, 2), randn(2, 2, 2, 3, 2, 2)

- op: aten::mul.Scalar(Tensor self, Scalar other) -> Tensor
  rules:
    - decompose: self * other
  cases:
    - randn(2, 3), -3
    - randint(9, [4]), 0.5
    - randint(9, [4]).to(i32), 7
