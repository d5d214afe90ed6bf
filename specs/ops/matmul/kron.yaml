- op: aten::kron(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: |
        let axes = max(rank(self), rank(other));
        let pairs = zip(shape(with_rank(self, axes)), shape(with_rank(other, axes)));
        let outer = qnn.Reshape(self, pairs.map(|(size, _)| [size, 1]).flatten());
        let inner = qnn.Reshape(other, pairs.map(|(_, size)| [1, size]).flatten());
        qnn.Reshape(outer * inner, pairs.map(|(left, right)| left * right))
  cases:
    - randn(2, 3), randn(3, 2)
    - randint(9, [3]), randint(9, [2, 2])
