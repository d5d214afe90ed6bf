- op: aten::index_fill.int_Tensor(Tensor self, int dim, Tensor index, Tensor value) -> Tensor
  let:
    length: size(self, dim)
    marks: put_elements(full([length], 0, i32), 0, wrap_indices(index, length), full([], 1, i32), 0)
    mask: if rank(self) == 0 { reshape(marks > 0, []) } else { along_axis(marks > 0, dim, self) }
  rules:
    - decompose: choose(mask, cast(value, dtype(self)), self)
  cases:
    - randn(2, 4, 3), 1, tensor([-1, 0, 3]), randn()
    - randn(), 0, tensor(0), tensor(2.0)

- op: aten::index_fill.int_Scalar(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
  rules:
    - decompose: aten.index_fill.int_Tensor(self, dim, index, number_as(self, value))
  cases:
    - randn(2, 4), -1, constant(tensor([1, -1])), -2.5
    - randint(99, [3, 2]), 0, tensor([1]), 7
