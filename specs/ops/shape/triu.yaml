- op: aten::triu(Tensor self, SymInt diagonal=0) -> Tensor
  rules:
    - decompose: choose(diagonal_numbers(size(self, -2), size(self, -1)) >= diagonal, self, number_as(self, 0))
  cases:
    - randn(3, 4)
    - randn(2, 4, 3), -1
    - randbool(3, 3), 1
