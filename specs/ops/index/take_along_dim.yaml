- op: aten::take_along_dim(Tensor self, Tensor indices, int? dim=None) -> Tensor
  rules:
    - when: dim.is_none()
      decompose: aten.take(self, reshape(indices, [-1]))
    - decompose: |
        let axis = wrap_dim(self, dim.unwrap());
        let others = broadcast(shape(self).remove(axis), shape(indices).remove(axis));
        let places = expand(wrap_indices(indices, size(self, axis)), others.insert(axis, size(indices, axis)));
        aten.gather(expand(self, others.insert(axis, size(self, axis))), axis, places)
  cases:
    - randn(2, 1, 4), randint(-4, 4, [1, 3, 2]), dim = -1
    - randn(2, 3), randint(6, [2, 2])
