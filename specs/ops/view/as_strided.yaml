- op: aten::as_strided(Tensor(a) self, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor(a)
  let:
    elements: stored_elements(self, size, stride, storage_offset)
  rules:
    - when: elements.contains(-1)
      reject: it reads memory outside its argument, so call it on the tensor that owns that memory
    - when: elements == (0..numel(self))
      decompose: qnn.Reshape(self, size)
    - decompose: pick_slices(reshape(self, [-1]), 0, qnn.Reshape(vector(elements), size))
  write_back: aten.as_strided_scatter(self, updated, size, stride, storage_offset)
  cases:
    - randn(2, 3, 1, 1), [2, 3, 1, 1], [3, 1, 3, 3]
    - randn(3, 4), [2, 3], [1, 4], 1
    - randint(99, [6]), [4, 3], [1, 1]
    - aten.t(randn(3, 4)), [2, 2], [4, 2]
    - aten.slice.Tensor(randn(4, 6), 1, 2), [2, 2], [12, 1]
    - aten.expand(randn(3), [2, 3]), [2], [2]
    - randn(), [], []
    - { args: "aten.slice.Tensor(randn(4, 6), 1, 2), [5], [1]", rejects: memory outside its argument }
