- op: aten::roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
  facts: [partwise]
  rules:
    - when: numel(self) <= 1
      decompose: self
    - when: dims.is_empty()
      decompose: reshape(aten.roll(reshape(self, [-1]), shifts, [0]), shape(self))
    - decompose: |
        zip(shifts, dims).fold(self, |x, (shift, dim)| {
          let (axis, length) = (wrap_dim(x, dim), size(x, dim));
          let cut = length - shift % length;
          join([part(x, axis, cut, length), part(x, axis, 0, cut)], axis)
        })
  cases:
    - randn(1, 4, 5, 2), [-1, 7], [1, -2]
    - randint(99, [2, 3]), [2]
    - randn(3, 2), [3], [0]
    - randn(), [1]
