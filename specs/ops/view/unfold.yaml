- op: aten::unfold(Tensor(a) self, int dimension, int size, int step) -> Tensor(a)
  let:
    axis: wrap_dim(self, dimension)
    windows: (size(self, axis) - size) / step + 1
    places: vector(strided_places([windows, size], [step, 1], 0))
  rules:
    - when: rank(self) == 0
      decompose: expand(self, [size])
    - when: step == size
      decompose: |
        let cut = shape(self).replace(axis, size).insert(axis, windows);
        move_axis(qnn.Reshape(part(self, axis, 0, windows * size), cut), axis + 1, -1)
    - decompose: move_axis(pick_slices(self, axis, reshape(places, [windows, size])), axis + 1, -1)
  write_back: |
    if rank(self) == 0 {
      unexpand(updated, self)
    } else if windows > 1 && step < size {
      unavailable(shape(self), dtype(self), "it writes to windows that overlap")
    } else {
      put_slices(self, axis, places, move_axis(updated, -1, axis + 1), 0)
    }
  cases:
    - randn(2, 7, 3), 1, 3, 2
    - randn(7, 2), 0, 3, 3
    - randint(99, [2, 8]), -1, 2, 3
    - randn(), 0, 1, 1
