- op: aten::diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> Tensor
  let:
    axis: wrap_dim(self, dim)
    parts: "[prepend, self, append].filter(|x| x.is_some()).map(|x| x.unwrap())"
    common: parts.fold(dtype(self), |so_far, x| promote(so_far, dtype(x)))
  rules:
    - when: n == 0
      decompose: self
    - decompose: |
        let whole = join(parts.map(|x| cast(x, common)), axis);
        (0..min(n, size(whole, axis))).fold(whole, |x, _| {
          let (later, earlier) = (part(x, axis, 1, size(x, axis)), part(x, axis, 0, size(x, axis) - 1));
          if common == bool { qnn.ElementWiseXor(later, earlier) } else { later - earlier }
        })
  cases:
    - randn(2, 5), n = 2
    - randint(9, [3, 2]), dim = 0, prepend = randint(9, [1, 2]), append = randn(2, 2)
    - randbool(6)
    - randn(3), n = 0, prepend = randn(2)
