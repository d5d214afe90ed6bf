- op: aten::_pdist_forward(Tensor self, float p=2.) -> Tensor
  let:
    n: size(self, 0)
  rules:
    - decompose: |
        let firsts = vector((0..n).map(|row| repeat(row, n - 1 - row)).flatten());
        let seconds = vector((0..n).map(|row| row + 1..n).flatten());
        aten.linalg_vector_norm(qnn.Gather(self, firsts, 0) - qnn.Gather(self, seconds, 0), p, [1])
  cases:
    - randn(4, 3)
    - randn(1, 3)

- op: aten::pdist(Tensor self, float p=2.) -> Tensor
  rules:
    - decompose: aten._pdist_forward(self, p)
  cases:
    - randn(3, 5), p = inf
