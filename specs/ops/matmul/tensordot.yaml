- op: aten::tensordot(Tensor self, Tensor other, int[] dims_self, int[] dims_other) -> Tensor
  let:
    ours: dims_self.map(|dim| wrap_dim(self, dim))
    theirs: dims_other.map(|dim| wrap_dim(other, dim))
  rules:
    - decompose: |
        let left = 0..rank(self);
        let right = (0..rank(other))
          .map(|axis| if theirs.contains(axis) { ours[theirs.position(axis)] } else { rank(self) + axis });
        contract([self, other], [left, right], (left + right).filter(|label| !ours.contains(label)))
  cases:
    - randn(2, 3, 4), randn(4, 5, 3), [1, -1], [2, 0]
    - randn(2, 3), constant(randn(3, 2, 2)), [1], [0]
    - randn(2), randn(3), [], []
    - randn(2, 1), randn(3, 4), [1], [0]
