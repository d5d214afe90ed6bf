- op: aten::as_strided_scatter(Tensor self, Tensor src, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor
  let:
    elements: stored_elements(self, size, stride, storage_offset)
    own: strided_places(shape(self), strides(self), 0)
  rules:
    - when: elements.contains(-1)
      reject: it writes to memory outside its argument, so call it on the tensor that owns that memory
    - when: elements != elements.unique() || own != own.unique()
      reject: it writes to elements that share memory
    - decompose: reshape(put_slices(reshape(self, [-1]), 0, vector(elements), src, 0), shape(self))
  cases:
    - randn(3, 4), randn(2, 3), [2, 3], [1, 4], 1
    - aten.t(randint(99, [3, 4])), randint(99, [2]), [2], [6]
    - { args: "aten.slice.Tensor(randn(6), 0, 2), randn(2), [2], [1], 0", rejects: memory outside its argument }
    - { args: "randn(4), randn(2, 2), [2, 2], [1, 1]", rejects: elements that share memory }
