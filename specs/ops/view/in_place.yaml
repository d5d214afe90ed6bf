# These change a tensor's shape and none of its memory. An exported model reads only their result
# from then on, so each is a view.
- op: aten::squeeze_(Tensor(a!) self) -> Tensor(a!)
  rules:
    - decompose: aten.squeeze(self)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1)

- op: aten::squeeze_.dim(Tensor(a!) self, int dim) -> Tensor(a!)
  rules:
    - decompose: aten.squeeze.dim(self, dim)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1), -1

- op: aten::unsqueeze_(Tensor(a!) self, int dim) -> Tensor(a!)
  rules:
    - decompose: aten.unsqueeze(self, dim)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(2, 3), -2

- op: aten::transpose_(Tensor(a!) self, int dim0, int dim1) -> Tensor(a!)
  rules:
    - decompose: swap_axes(self, dim0, dim1)
  write_back: swap_axes(updated, dim0, dim1)
  cases:
    - randn(2, 3, 4), 0, -1

- op: aten::t_(Tensor(a!) self) -> Tensor(a!)
  rules:
    - decompose: aten.t(self)
  write_back: aten.t(updated)
  cases:
    - randn(2, 3)

- op: aten::resize_(Tensor(a!) self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor(a!)
  ignore:
    memory_format: the rules refuse every call whose values it could change
  let:
    steps: row_major_strides(size)
    could_be_channels_last: "[4, 5].contains(len(size)) && size[1] > 1 && product(size[2..]) > 1"
  rules:
    - when: product(size) > numel(self)
      reject: it grows the tensor, which leaves the new elements undefined
    - when: could_be_channels_last || (size == shape(self) && strides(self) != steps)
      reject: the order of its elements depends on the memory format, so use `reshape`
    - decompose: aten.as_strided(self, size, steps)
  write_back: aten.as_strided_scatter(self, updated, size, steps)
  cases:
    - randn(2, 3), [3, 2]
    - aten.t(randn(3, 4)), [5]
    - { args: "randn(2), [3]", rejects: grows the tensor }
    - { args: "randn(8), [1, 2, 2, 2]", rejects: depends on the memory format }

- op: aten::squeeze_.dims(Tensor(a!) self, int[] dim) -> Tensor(a!)
  rules:
    - decompose: aten.squeeze.dims(self, dim)
  write_back: reshape(updated, shape(self))
  cases:
    - randn(1, 3, 1), [0, -1]

- op: aten::swapaxes_(Tensor(a!) self, int axis0, int axis1) -> Tensor(a!)
  rules:
    - decompose: swap_axes(self, axis0, axis1)
  write_back: swap_axes(updated, axis0, axis1)
  cases:
    - randn(2, 3, 4), 0, -1

- op: aten::swapdims_(Tensor(a!) self, int dim0, int dim1) -> Tensor(a!)
  rules:
    - decompose: swap_axes(self, dim0, dim1)
  write_back: swap_axes(updated, dim0, dim1)
  cases:
    - randn(2, 3, 4), 0, -1

- op: aten::as_strided_(Tensor(a!) self, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor(a!)
  rules:
    - decompose: aten.as_strided(self, size, stride, storage_offset)
  write_back: aten.as_strided_scatter(self, updated, size, stride, storage_offset)
  cases:
    - randn(3, 4), [2, 2], [4, 2], 1
